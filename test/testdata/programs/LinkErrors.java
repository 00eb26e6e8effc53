import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.classfile.attribute.NestHostAttribute;
import java.lang.constant.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.Consumer;

/** Hierarchies that javac refuses, but that separate compilation makes. */
public class LinkErrors {
    static final MethodTypeDesc TEXT = MethodTypeDesc.of(CD_String);
    static final ClassDesc I = ClassDesc.of("I"), A = ClassDesc.of("A"), B = ClassDesc.of("B"), CALLER = ClassDesc.of("Caller");

    static class Hierarchy extends ClassLoader {
        final Map<String, byte[]> files = new HashMap<>();

        @Override protected Class<?> findClass(String name) { return defineClass(name, files.get(name), 0, files.get(name).length); }

        /** Adds a type whose method m, unless its flags are null, returns the type's name. */
        Hierarchy add(ClassDesc type, ClassDesc parent, Integer flags) {
            files.put(type.displayName(), ClassFile.of().build(type, c -> {
                ClassDesc superclass = parent == I ? CD_Object : parent;
                c.withFlags(type == I ? ACC_INTERFACE | ACC_ABSTRACT : 0).withSuperclass(superclass);
                if (parent == I) c.withInterfaceSymbols(I);
                if (type != I) c.withMethodBody(INIT_NAME, MTD_void, 0, code -> code.aload(0).invokespecial(superclass, INIT_NAME, MTD_void).return_());
                if (flags == null) return;
                c.withMethod("m", TEXT, flags, m -> {
                    if ((flags & (ACC_ABSTRACT | ACC_NATIVE)) == 0) m.withCode(code -> code.ldc(type.displayName()).areturn());
                });
            }));
            return this;
        }

        void callOnB(Consumer<CodeBuilder> call) throws Exception {
            files.put("Caller", ClassFile.of().build(CALLER, c -> c.withMethodBody("run", TEXT, ACC_PUBLIC | ACC_STATIC, code -> {
                call.accept(code.new_(B).dup().invokespecial(B, INIT_NAME, MTD_void));
                code.areturn();
            })));
            try {
                System.out.println(loadClass("Caller").getMethod("run").invoke(null));
            } catch (InvocationTargetException e) {
                System.out.println(e.getCause() + (e.getCause() instanceof UnsatisfiedLinkError u ? " in " + u.getStackTrace()[0] : ""));
            } catch (LinkageError e) {
                System.out.println(e);
            }
        }
    }

    /** The error for a private member names the nest host that is missing. */
    static void lostNestHost() throws Exception {
        Hierarchy nest = new Hierarchy() {
            @Override protected Class<?> findClass(String name) {
                if (name.equals("Absent")) throw new NoClassDefFoundError(name);
                return super.findClass(name);
            }
        }.add(A, CD_Object, ACC_PRIVATE | ACC_STATIC);
        nest.files.put("Caller", ClassFile.of().build(CALLER, c -> c.with(NestHostAttribute.of(ClassDesc.of("Absent")))
                .withMethodBody("run", TEXT, ACC_PUBLIC | ACC_STATIC, code -> code.invokestatic(A, "m", TEXT).areturn())));
        try {
            nest.loadClass("Caller").getMethod("run").invoke(null);
        } catch (InvocationTargetException e) {
            System.out.println(e.getCause().getClass() + " " + e.getCause().getMessage().contains("host Absent"));
        }
    }

    static class Single extends ClassLoader {
        Single(ClassLoader parent) { super(parent); }

        Class<?> define(ClassDesc name, Consumer<ClassBuilder> body) {
            byte[] file = ClassFile.of().build(name, body);
            return defineClass(null, file, 0, file.length);
        }
    }

    static String attempt(Method m, Object argument) throws Exception {
        try {
            m.invoke(null, argument);
            return "returned";
        } catch (InvocationTargetException e) {
            return e.getCause().getClass().getSimpleName();
        }
    }

    /** Its interpreter looks only at the first call of one of Object's methods. */
    static final boolean ON_HOTSPOT = System.getProperty("java.vm.name").startsWith("OpenJDK");

    /** The verifier takes any object for an interface, so each call must look at its receiver. */
    static void callStranger(String title, Consumer<CodeBuilder> call) throws Exception {
        Single loader = new Single(null);
        Method run = loader.define(I, c -> c.withFlags(ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT)
            .withMethodBody("m", TEXT, ACC_PRIVATE, code -> code.ldc("I").areturn())
            .withMethodBody("run", MethodTypeDesc.of(CD_void, CD_Object), ACC_PUBLIC | ACC_STATIC, code -> {
                call.accept(code.aload(0));
                code.return_();
            })).getMethod("run", Object.class);
        Object member = loader.define(A, c -> c.withFlags(ACC_PUBLIC).withInterfaceSymbols(I)
            .withMethodBody(INIT_NAME, MTD_void, ACC_PUBLIC, code -> code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_())).getConstructor().newInstance();
        String refusal = attempt(run, "stranger");
        for (int i = 0; i < 20_000; i++) {
            run.invoke(null, member);
            if (i % 100 == 0 && !ON_HOTSPOT && !attempt(run, "stranger").equals(refusal)) throw new AssertionError(title + i);
        }
        System.out.println(title + ": " + refusal + ", " + attempt(run, null));
    }

    /** An interface is no superclass of its implementors, and so may not reach their protected methods. */
    static void cloneImplementor() throws Exception {
        Single loader = new Single(null);
        Class<?> caller = loader.define(I, c -> c.withFlags(ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT)
            .withMethodBody("run", MethodTypeDesc.of(CD_void, CD_Object), ACC_PUBLIC | ACC_STATIC,
                code -> code.aload(0).checkcast(A).invokevirtual(A, "clone", MethodTypeDesc.of(CD_Object)).return_()));
        loader.define(A, c -> c.withInterfaceSymbols(I));
        System.out.println("clone: " + attempt(caller.getMethod("run", Object.class), null));
    }

    /** Two loaders that have different classes for the result of an interface method cannot share an implementation of it. */
    static void implementAcrossLoaders(int flags, boolean inherited) throws Exception {
        ClassDesc result = ClassDesc.of("Result");
        Consumer<ClassBuilder> implementation = c -> c.withMethod("m", MethodTypeDesc.of(result), ACC_PUBLIC | flags, m -> {
            if (flags == 0) m.withCode(code -> code.aconst_null().areturn());
        });
        Single outer = new Single(null), inner = new Single(outer);
        inner.define(result, c -> {});
        outer.define(result, c -> {});
        outer.define(I, c -> c.withFlags(ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT).withMethod("m", MethodTypeDesc.of(result), ACC_PUBLIC | ACC_ABSTRACT, m -> {}));
        inner.define(A, c -> implementation.accept(c.withFlags(ACC_ABSTRACT).withInterfaceSymbols(inherited ? List.of() : List.of(I))));
        inner.define(B, c -> c.withFlags(ACC_ABSTRACT).withSuperclass(A).withInterfaceSymbols(I));
        try {
            System.out.println("linked " + Class.forName("B", true, inner));
        } catch (LinkageError e) {
            System.out.println(e.getClass() + " " + e.getMessage().contains("loader constraint violation"));
        }
    }

    /** A class that comes after a constraint on its name is refused, and the error says whose class is in the way. */
    static void defineAgainstConstraint() throws Exception {
        ClassDesc result = ClassDesc.of("Result");
        Consumer<ClassBuilder> method = c -> c.withFlags(ACC_PUBLIC | ACC_ABSTRACT).withMethod("m", MethodTypeDesc.of(result), ACC_PUBLIC | ACC_ABSTRACT, m -> {});
        Single outer = new Single(null), inner = new Single(outer);
        outer.define(result, c -> {});
        outer.define(A, method);
        inner.define(B, c -> method.accept(c.withSuperclass(A)));
        Class.forName("B", true, inner);
        try {
            inner.define(result, c -> {});
        } catch (LinkageError e) {
            System.out.println("names the first loader: " + e.getMessage().contains("@" + Integer.toHexString(outer.hashCode())));
        }
    }

    sealed interface Closed {}

    record Permitted() implements Closed {}

    /** A hidden class is not the one that its file names, and so is permitted by no sealed type. */
    static void hidePermitted() throws Exception {
        try {
            System.out.println(java.lang.invoke.MethodHandles.lookup().defineHiddenClass(LinkErrors.class.getResourceAsStream("LinkErrors$Permitted.class").readAllBytes(), false));
        } catch (LinkageError e) {
            System.out.println("hidden: " + e.getClass());
        }
    }

    /** The runtime treats a method of this name in its own way, but only the boot loader's. */
    static void callNamesake() throws Exception {
        Class<?> namesake = new Single(null).define(ClassDesc.of("jdk.internal.vm.Continuation"), c -> c.withFlags(ACC_PUBLIC)
            .withMethodBody("enterSpecial", TEXT, ACC_PUBLIC | ACC_STATIC, code -> code.ldc("namesake").areturn()));
        System.out.println(namesake.getMethod("enterSpecial").invoke(null));
    }

    /** A super call passes over a static method of the same name. */
    static void staticInTheWay() throws Exception {
        Hierarchy chain = new Hierarchy().add(A, CD_Object, ACC_PUBLIC).add(B, A, ACC_PUBLIC | ACC_STATIC);
        chain.files.put("Caller", ClassFile.of().build(CALLER, c -> c.withSuperclass(B)
                .withMethodBody(INIT_NAME, MTD_void, ACC_PUBLIC, code -> code.aload(0).invokespecial(B, INIT_NAME, MTD_void).return_())
                .withMethodBody("toString", TEXT, ACC_PUBLIC, code -> code.aload(0).invokespecial(A, "m", TEXT).areturn())));
        System.out.println("super call: " + chain.loadClass("Caller").getConstructor().newInstance());
    }

    static class Twin {
        static Twin kept;

        Twin() { kept = this; }
    }

    static class SelfContained {
        static { System.out.println("hidden: " + (new SelfContained[] {new SelfContained()}[0].getClass().isHidden())); }
    }

    /** In a descriptor, the name in a hidden class's file means the ordinary class. */
    static void hiddenTwins() throws Exception {
        for (String name : List.of("LinkErrors$SelfContained.class", "LinkErrors$Twin.class")) {
            try (var in = LinkErrors.class.getResourceAsStream(name)) {
                java.lang.invoke.MethodHandles.lookup().defineHiddenClass(in.readAllBytes(), true);
            } catch (LinkageError e) {
                System.out.println(name + " " + e.getClass());
            }
        }
    }

    public static void main(String[] args) throws Exception {
        for (int flags : new int[] {ACC_PROTECTED, ACC_PUBLIC | ACC_ABSTRACT, ACC_PUBLIC | ACC_NATIVE}) {
            new Hierarchy().add(I, CD_Object, ACC_PUBLIC).add(A, I, null).add(B, A, flags).callOnB(code -> code.invokevirtual(A, "m", TEXT));
            new Hierarchy().add(I, CD_Object, ACC_PUBLIC).add(A, I, null).add(B, A, flags).callOnB(code -> code.invokeinterface(I, "m", TEXT));
        }
        new Hierarchy().add(A, CD_Object, ACC_FINAL).add(B, A, 0).callOnB(code -> code.invokevirtual(A, "m", TEXT));
        lostNestHost();
        Hierarchy notifying = new Hierarchy().add(B, I, null);
        notifying.files.put("I", ClassFile.of().build(I, c -> c.withFlags(ACC_INTERFACE | ACC_ABSTRACT)
                .withMethod("notify", MTD_void, ACC_PUBLIC | ACC_ABSTRACT, m -> {})));
        notifying.callOnB(code -> code.invokeinterface(I, "m", TEXT));

        callStranger("virtual", code -> code.invokeinterface(I, "hashCode", MethodTypeDesc.of(CD_int)));
        callStranger("final", code -> code.invokeinterface(I, "getClass", MethodTypeDesc.of(CD_Class)));
        callStranger("private", code -> code.invokeinterface(I, "m", TEXT));
        callStranger("special", code -> code.invokespecial(I, "m", TEXT, true));
        for (int flags : new int[] {0, ACC_ABSTRACT}) {
            implementAcrossLoaders(flags, false);
            implementAcrossLoaders(flags, true);
        }
        cloneImplementor();
        callNamesake();
        staticInTheWay();
        hiddenTwins();
        hidePermitted();
        defineAgainstConstraint();
    }
}
