import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.constant.*;
import java.lang.reflect.*;
import java.util.*;

/**
 * Resolution, access and selection (JVMS 5.4.3 to 5.4.6) in random hierarchies of two packages. Each type may declare
 * a method m, with any flags, and calls it in each way. The arguments are the first seed and the number of hierarchies.
 * In later seeds, such as 20, HotSpot departs from the specification: it lets a private method hide a default one.
 */
public class Selection extends ClassLoader {
    static final MethodTypeDesc TEXT = MethodTypeDesc.of(CD_String), CALL = MethodTypeDesc.of(CD_String, CD_Object);
    static final int INTERFACES = 3, TYPES = 7;
    static final int[] ACCESS = {ACC_PUBLIC, ACC_PUBLIC, ACC_PUBLIC, ACC_PROTECTED, 0, 0, ACC_PRIVATE};
    static final String[] KINDS = {"dispatched", "special", "static"};

    final Random random;
    final ClassDesc[] types = new ClassDesc[TYPES];
    final Class<?>[] loaded = new Class<?>[TYPES];

    Selection(int seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
        for (int i = 0; i < TYPES; i++) types[i] = ClassDesc.of((random.nextInt(3) == 0 ? "q" : "p") + (i < INTERFACES ? ".I" : ".C") + i);
    }

    int methodFlags(boolean inInterface) {
        int access = inInterface ? (random.nextInt(8) == 0 ? ACC_PRIVATE : ACC_PUBLIC) : ACCESS[random.nextInt(ACCESS.length)];
        int kind = random.nextInt(10);
        return access | (kind == 0 ? ACC_STATIC : kind < 4 && access != ACC_PRIVATE ? ACC_ABSTRACT : 0);
    }

    void define(int self) {
        boolean isInterface = self < INTERFACES;
        int parent = self <= INTERFACES ? -1 : random.nextInt(4) > 0 ? self - 1 : INTERFACES + random.nextInt(self - INTERFACES);
        ClassDesc superclass = parent < 0 ? CD_Object : types[parent];
        List<ClassDesc> direct = new ArrayList<>();
        for (int i = 0; i < Math.min(self, INTERFACES); i++) if (random.nextInt(3) == 0) direct.add(types[i]);
        byte[] file = ClassFile.of().build(types[self], c -> {
            c.withFlags(ACC_PUBLIC | (isInterface ? ACC_INTERFACE | ACC_ABSTRACT : 0)).withSuperclass(superclass).withInterfaceSymbols(direct);
            if (!isInterface) c.withMethodBody(INIT_NAME, MTD_void, ACC_PUBLIC, code -> code.aload(0).invokespecial(superclass, INIT_NAME, MTD_void).return_());
            if (random.nextInt(5) < 3) {
                int flags = methodFlags(isInterface);
                c.withMethod("m", TEXT, flags, m -> {
                    if ((flags & ACC_ABSTRACT) == 0) m.withCode(code -> code.ldc("" + self).areturn());
                });
            }
            for (int i = 0; i < TYPES; i++) {
                ClassDesc named = types[i];
                boolean viaInterface = i < INTERFACES, isAbove = !viaInterface && parent >= 0 && i < self && loaded[i].isAssignableFrom(loaded[parent]);
                c.withMethodBody("dispatched" + i, CALL, ACC_PUBLIC | ACC_STATIC, code -> {
                    if (viaInterface) code.aload(0).invokeinterface(named, "m", TEXT).areturn();
                    else code.aload(0).checkcast(isAbove ? types[self] : named).invokevirtual(named, "m", TEXT).areturn();
                });
                c.withMethodBody("static" + i, CALL, ACC_PUBLIC | ACC_STATIC, code -> code.invokestatic(named, "m", TEXT, viaInterface).areturn());
                if (i == self || isAbove || direct.contains(named)) {
                    c.withMethodBody("special" + i, CALL, ACC_PUBLIC | ACC_STATIC,
                        code -> code.aload(0).checkcast(types[self]).invokespecial(named, "m", TEXT, viaInterface).areturn());
                }
            }
        });
        loaded[self] = defineClass(null, file, 0, file.length);
    }

    /** Returns the number of the type whose method has run, or a letter for the error. */
    static String outcome(Class<?> caller, String name, Object receiver) throws Exception {
        try {
            return (String) caller.getDeclaredMethod(name, Object.class).invoke(null, receiver);
        } catch (NoSuchMethodException e) {
            return "-";
        } catch (InvocationTargetException e) {
            return switch (e.getCause()) {
                case ClassCastException _ -> "-";
                case AbstractMethodError _ -> "A";
                case IllegalAccessError _ -> "X";
                case NoSuchMethodError _ -> "N";
                case IncompatibleClassChangeError _ -> "I";
                default -> throw e;
            };
        }
    }

    String outcomes(int caller, String kind) throws Exception {
        StringJoiner all = new StringJoiner(" ");
        for (int named = 0; named < TYPES; named++) {
            StringBuilder row = new StringBuilder();
            for (int i = INTERFACES; i < (kind == "static" ? INTERFACES + 1 : TYPES); i++) row.append(outcome(loaded[caller], kind + named, loaded[i].getConstructor().newInstance()));
            all.add(row);
        }
        return all.toString();
    }

    public static void main(String[] args) throws Exception {
        int first = args.length > 0 ? Integer.parseInt(args[0]) : 0, count = args.length > 1 ? Integer.parseInt(args[1]) : 8;
        for (int seed = first; seed < first + count; seed++) {
            Selection hierarchy = new Selection(seed);
            for (int i = 0; i < TYPES; i++) hierarchy.define(i);
            for (int caller = 0; caller < TYPES; caller++) {
                StringBuilder line = new StringBuilder(seed + " from " + caller);
                for (String kind : KINDS) line.append(" | ").append(hierarchy.outcomes(caller, kind));
                System.out.println(line);
            }
        }
    }
}
