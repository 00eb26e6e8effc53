import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.classfile.attribute.NestHostAttribute;
import java.lang.constant.*;
import java.lang.reflect.InvocationTargetException;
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

    public static void main(String[] args) throws Exception {
        for (int flags : new int[] {ACC_PROTECTED, ACC_PUBLIC | ACC_ABSTRACT, ACC_PUBLIC | ACC_NATIVE}) {
            new Hierarchy().add(I, CD_Object, ACC_PUBLIC).add(A, I, null).add(B, A, flags).callOnB(code -> code.invokevirtual(A, "m", TEXT));
            new Hierarchy().add(I, CD_Object, ACC_PUBLIC).add(A, I, null).add(B, A, flags).callOnB(code -> code.invokeinterface(I, "m", TEXT));
        }
        new Hierarchy().add(A, CD_Object, ACC_FINAL).add(B, A, 0).callOnB(code -> code.invokevirtual(A, "m", TEXT));
        lostNestHost();
    }
}
