import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.constant.*;
import java.lang.invoke.*;
import java.util.function.*;

/** What a declaration suggests and the JVM does not enforce: a final field has one value, an array of interfaces is one. */
public class UncheckedClaims {
    static final int ROUNDS = 20_000;
    static int seen;
    static Object kept;

    record Early(int x) {
        Early(int x) {
            seen = x();
            if ((x & 1) == 0) this.x = 1; else this.x = 2;
        }
    }

    static int early(int i) {
        Early made = new Early(i);
        kept = made;
        return made.x() + seen;
    }

    /** Makes a hidden class, whose final fields are trusted as those of a record are. */
    static Object make(Class<?> face, Consumer<ClassBuilder> members) throws Throwable {
        byte[] file = ClassFile.of().build(SELF, c -> members.accept(c.withInterfaceSymbols(face.describeConstable().get())
            .withField("x", CD_int, ClassFile.ACC_FINAL)
            .withMethodBody(INIT_NAME, MTD_void, ClassFile.ACC_PUBLIC, m -> m.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_())));
        return MethodHandles.lookup().defineHiddenClass(file, true).lookupClass().getConstructor().newInstance();
    }

    static final ClassDesc SELF = ClassDesc.of("Made"), MAIN = ClassDesc.of("UncheckedClaims");

    /** The constructor assigns 1, and then 2 if its argument is odd. */
    static IntUnaryOperator assigningTwice() throws Throwable {
        MethodTypeDesc ofInt = MethodTypeDesc.of(CD_void, CD_int);
        return (IntUnaryOperator) make(IntUnaryOperator.class, c -> c
            .withMethodBody(INIT_NAME, ofInt, 0, m -> m.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void)
                .aload(0).iconst_1().putfield(SELF, "x", CD_int)
                .iload(1).iconst_1().iand().ifThen(odd -> odd.aload(0).iconst_2().putfield(SELF, "x", CD_int)).return_())
            .withMethodBody("applyAsInt", MethodTypeDesc.of(CD_int, CD_int), ClassFile.ACC_PUBLIC, m -> m
                .new_(SELF).dup().iload(1).invokespecial(SELF, INIT_NAME, ofInt)
                .dup().putstatic(MAIN, "kept", CD_Object).getfield(SELF, "x", CD_int).ireturn()));
    }

    /** A class from before Java 9 may assign its static final field in any method. */
    static IntUnaryOperator assigningLate() throws Throwable {
        return (IntUnaryOperator) make(IntUnaryOperator.class, c -> c
            .withVersion(ClassFile.JAVA_8_VERSION, 0).withField("last", CD_int, ClassFile.ACC_STATIC | ClassFile.ACC_FINAL)
            .withMethodBody("applyAsInt", MethodTypeDesc.of(CD_int, CD_int), ClassFile.ACC_PUBLIC, m -> m
                .iload(1).iconst_1().iand().ifThen(odd -> odd.iload(1).putstatic(SELF, "last", CD_int))
                .getstatic(SELF, "last", CD_int).ireturn()));
    }

    static Runnable[] runnables;

    /** The verifier lets an Object[] into a field of the type Runnable[]. */
    static void claimRunnables() throws Throwable {
        ((Runnable) make(Runnable.class, c -> c.withMethodBody("run", MTD_void, ClassFile.ACC_PUBLIC, m -> m
            .iconst_1().anewarray(CD_Object).putstatic(MAIN, "runnables", Runnable[].class.describeConstable().get()).return_()))).run();
    }

    static void sum(String name, IntUnaryOperator operator) {
        long total = 0;
        for (int i = 0; i < ROUNDS; i++) total += operator.applyAsInt(i);
        System.out.println(name + " " + total);
    }

    public static void main(String[] args) throws Throwable {
        sum("read before it is assigned", UncheckedClaims::early);
        sum("assigned twice", assigningTwice());
        sum("assigned late", assigningLate());
        claimRunnables();
        sum("not an array of the interface", i -> (Object) runnables instanceof Runnable[] ? 0 : 1);
    }
}
