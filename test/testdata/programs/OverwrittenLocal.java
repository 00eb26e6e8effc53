// vm: -Xmn2m
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassFile;
import java.lang.constant.*;
import java.lang.invoke.MethodHandles;
import java.util.function.UnaryOperator;

/** An operand that was loaded from a local must survive a collection after a long has taken that local as its second slot. */
public class OverwrittenLocal {
    public static void main(String[] args) throws Exception {
        byte[] file = ClassFile.of().build(ClassDesc.of("Identity"), c -> c
            .withInterfaceSymbols(ClassDesc.of(UnaryOperator.class.getName()))
            .withMethodBody(INIT_NAME, MTD_void, ClassFile.ACC_PUBLIC, b -> b.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_())
            .withMethodBody("apply", MethodTypeDesc.of(CD_Object, CD_Object), ClassFile.ACC_PUBLIC,
                b -> b.aload(1).lconst_0().lstore(0).new_(ClassDesc.of("java.util.HashMap")).pop().areturn()));
        @SuppressWarnings("unchecked")
        var identity = (UnaryOperator<Object>) MethodHandles.lookup().defineClass(file).getConstructor().newInstance();
        int lost = 0;
        for (int i = 0; i < 200_000; i++) {
            Object young = new Object();
            if (identity.apply(young) != young) lost++;
        }
        System.out.println("lost " + lost);
    }
}
