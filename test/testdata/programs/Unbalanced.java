import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.constant.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.Consumer;

/** Methods that do not release just the monitors that they take. Each is given two objects and a count. */
public class Unbalanced extends ClassLoader {
    static final Object FIRST = new Object(), SECOND = new Object();

    static Method define(int flags, Consumer<CodeBuilder> body) throws Exception {
        byte[] file = ClassFile.of().build(ClassDesc.of("Subject"), c -> c.withFlags(ACC_PUBLIC)
            .withMethodBody("run", MethodTypeDesc.of(CD_Object, CD_Object, CD_Object, CD_int), ACC_PUBLIC | ACC_STATIC | flags, body));
        return new Unbalanced().defineClass("Subject", file, 0, file.length).getMethod("run", Object.class, Object.class, int.class);
    }

    static String call(Method m, int count) throws Exception {
        String outcome;
        try {
            outcome = m.invoke(null, FIRST, SECOND, count) == FIRST ? "returned" : "caught";
        } catch (InvocationTargetException e) {
            outcome = e.getCause().getClass().getSimpleName();
        }
        return outcome + " " + Thread.holdsLock(FIRST) + " " + Thread.holdsLock(SECOND) + " " + Thread.holdsLock(m.getDeclaringClass());
    }

    /** Calls it often enough for every compiler, while the caller holds the second object. */
    static void check(String name, int flags, int count, Consumer<CodeBuilder> body) throws Exception {
        Method m = define(flags, body);
        Set<String> outcomes = new TreeSet<>();
        synchronized (SECOND) {
            for (int i = 0; i < 300; i++) outcomes.add(call(m, count));
        }
        System.out.println(name + " " + outcomes);
    }

    static CodeBuilder repeat(CodeBuilder code, Runnable step) {
        Label end = code.newLabel(), again = code.iload(2).istore(3).newBoundLabel();
        code.iload(3).ifeq(end);
        step.run();
        return code.iinc(3, -1).goto_(again).labelBinding(end);
    }

    public static void main(String[] args) throws Exception {
        for (int flags : new int[] {0, ACC_SYNCHRONIZED}) {
            check("returns holding", flags, 0, code -> code.aload(0).monitorenter().aload(0).areturn());
            check("throws holding", flags, 0, code -> code.aload(0).monitorenter().aconst_null().athrow());
            check("releases the caller's", flags, 0, code -> code.aload(1).monitorexit().aload(0).areturn());
            check("releases another", flags, 0, code -> code.aload(0).monitorenter().aload(1).monitorexit().aload(0).areturn());
            check("releases another for a copy", flags, 0, code -> code.aload(0).dup().astore(3).monitorenter().aload(1).monitorexit().aload(0).areturn());
            check("releases a local that has changed", flags, 1, code -> {
                code.aload(0).dup().astore(4).monitorenter();
                repeat(code, () -> code.aload(1).astore(4)).aload(4).monitorexit().aload(0).areturn();
            });
            check("out of order", flags, 0, code -> code.aload(0).monitorenter().aload(1).monitorenter()
                .aload(0).monitorexit().aload(1).monitorexit().aload(0).areturn());
            check("in loops", flags, 50, code -> {
                repeat(code, () -> code.aload(0).monitorenter());
                repeat(code, () -> code.aload(0).monitorexit()).aload(0).areturn();
            });
            check("could throw holding", flags, 1, code -> code.aload(0).monitorenter().iconst_1().iload(2).idiv().pop().aload(0).monitorexit().aload(0).areturn());
        }
        check("releases its own", ACC_SYNCHRONIZED, 0, code -> code.ldc(ClassDesc.of("Subject")).monitorexit().aload(0).areturn());

        Method yielding = define(0, code -> {
            repeat(code, () -> code.aload(0).monitorenter().invokestatic(ClassDesc.of("java.lang.Thread"), "yield", MTD_void));
            repeat(code, () -> code.invokestatic(ClassDesc.of("java.lang.System"), "gc", MTD_void).aload(0).monitorexit()).aload(0).areturn();
        });
        var virtual = new java.util.concurrent.FutureTask<>(() -> call(yielding, 3));
        Thread.startVirtualThread(virtual);
        System.out.println("virtual " + virtual.get());
    }
}
