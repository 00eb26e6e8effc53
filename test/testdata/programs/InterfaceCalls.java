import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.constant.*;
import java.util.*;
import java.util.function.Function;

/** What a call through an interface checks of its receiver, and what linking checks of an implementation's loader. */
public class InterfaceCalls {
    public interface Declaring { String name(); }
    public interface Other { default int other() { return 1; } }
    public interface Named extends Other, Declaring { default int own() { return 2; } }
    public static class Whole implements Named { public String name() { return "whole"; } }
    public static class Part implements Declaring { public String name() { return "part"; } }

    public static class Argument {}
    public interface Taker { void take(Argument argument); }
    public static class Inherited { public void take(Argument argument) {} }

    static ClassDesc describe(Class<?> type) { return type.describeConstable().orElseThrow(); }

    static class Definer extends ClassLoader {
        Class<?> define(byte[] file) { return defineClass(null, file, 0, file.length); }
    }

    static ClassBuilder extend(ClassBuilder c, ClassDesc parent) {
        return c.withFlags(ACC_PUBLIC).withSuperclass(parent)
            .withMethodBody(INIT_NAME, MTD_void, ACC_PUBLIC, code -> code.aload(0).invokespecial(parent, INIT_NAME, MTD_void).return_());
    }

    @SuppressWarnings("unchecked")
    static void receivers() throws Exception {
        var caller = (Function<Object, Object>) new Definer().define(ClassFile.of().build(ClassDesc.of("Caller"), c -> extend(c, CD_Object)
            .withInterfaceSymbols(describe(Function.class))
            .withMethodBody("apply", MethodTypeDesc.of(CD_Object, CD_Object), ACC_PUBLIC,
                code -> code.aload(1).invokeinterface(describe(Named.class), "name", MethodTypeDesc.of(CD_String)).areturn())))
            .getConstructor().newInstance();
        Declaring part = new Part();
        Set<Object> outcomes = new LinkedHashSet<>(List.of(part.name()));
        for (int i = 0; i < 30_000; i++) {
            try {
                outcomes.add(caller.apply(i % 3000 == 0 ? part : new Whole()));
            } catch (IncompatibleClassChangeError e) {
                outcomes.add(e.getClass());
            }
        }
        Named whole = new Whole();
        System.out.println(outcomes + " " + whole.other() + whole.own());
    }

    /** The implementation is in a loader that has an Argument of its own. */
    static void link(ClassDesc parent, boolean declares) {
        Definer definer = new Definer();
        definer.define(ClassFile.of().build(describe(Argument.class), c -> extend(c, CD_Object)));
        Class<?> implementation = definer.define(ClassFile.of().build(ClassDesc.of("Implementation"), c -> {
            extend(c, parent).withInterfaceSymbols(describe(Taker.class));
            if (declares) c.withMethodBody("take", MethodTypeDesc.of(CD_void, describe(Argument.class)), ACC_PUBLIC, CodeBuilder::return_);
        }));
        try {
            System.out.println("linked " + Class.forName(implementation.getName(), true, definer).getName());
        } catch (LinkageError | ClassNotFoundException e) {
            System.out.println(e.getClass());
        }
    }

    public static void main(String[] args) throws Exception {
        receivers();
        new Argument();
        link(CD_Object, true);
        link(describe(Inherited.class), false);
    }
}
