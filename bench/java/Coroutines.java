import module java.base;

/** Nested loops that can be resumed in their middle, as Kotlin compiles a suspending function. javac writes no such code. */
@Kernel.Sizes(small = 16, large = 1024)
record Coroutines(ToIntBiFunction<int[], int[]> resume, int[] numbers) implements Kernel {
    static final int LABEL = 0, ROW = 1, COLUMN = 2, SUM = 3;

    Coroutines(int size) throws Exception { this(load(), new Random(size).ints(size, 0, 200).toArray()); }

    @SuppressWarnings("unchecked")
    static ToIntBiFunction<int[], int[]> load() throws Exception {
        byte[] bytes = ClassFile.of().build(ClassDesc.of("Resumable"), c -> c
            .withFlags(ClassFile.ACC_PUBLIC).withInterfaceSymbols(ClassDesc.of(ToIntBiFunction.class.getName()))
            .withMethodBody("<init>", ConstantDescs.MTD_void, ClassFile.ACC_PUBLIC, code -> code
                .aload(0).invokespecial(ConstantDescs.CD_Object, "<init>", ConstantDescs.MTD_void).return_())
            .withMethodBody("applyAsInt", MethodTypeDesc.ofDescriptor("(Ljava/lang/Object;Ljava/lang/Object;)I"), ClassFile.ACC_PUBLIC, Coroutines::body));
        return (ToIntBiFunction<int[], int[]>) MethodHandles.lookup().defineClass(bytes).getConstructor().newInstance();
    }

    /** Sums 20 rows of the numbers. It suspends, and returns 1, at each zero and after some rows. */
    static void body(CodeBuilder code) {
        int state = 1, numbers = 2, firstSaved = 2, row = firstSaved + ROW, column = firstSaved + COLUMN, sum = firstSaved + SUM;
        Label rows = code.newLabel(), columns = code.newLabel(), afterZero = code.newLabel(), endOfRow = code.newLabel();
        Label afterRow = code.newLabel(), done = code.newLabel();
        IntConsumer suspend = label -> {
            for (int i = ROW; i <= SUM; i++) code.aload(state).loadConstant(i).iload(firstSaved + i).iastore();
            code.aload(state).loadConstant(LABEL).loadConstant(label).iastore().loadConstant(Math.min(label, 1)).ireturn();
        };
        for (int array : new int[] {state, numbers}) code.aload(array).checkcast(ConstantDescs.CD_int.arrayType()).astore(array);
        for (int i = ROW; i <= SUM; i++) code.aload(state).loadConstant(i).iaload().istore(firstSaved + i);
        code.aload(state).loadConstant(LABEL).iaload().tableswitch(rows, List.of(SwitchCase.of(1, afterZero), SwitchCase.of(2, afterRow)));
        code.labelBinding(rows).iload(row).loadConstant(20).if_icmpge(done).iconst_0().istore(column);
        code.labelBinding(columns).iload(column).aload(numbers).arraylength().if_icmpge(endOfRow);
        code.aload(numbers).iload(column).iaload().dup().iload(row).imul().iload(sum).iadd().istore(sum).ifne(afterZero);
        suspend.accept(1);
        code.labelBinding(afterZero).iinc(column, 1).goto_(columns);
        code.labelBinding(endOfRow).iload(row).iconst_3().iand().ifne(afterRow);
        suspend.accept(2);
        code.labelBinding(afterRow).iinc(row, 1).goto_(rows).labelBinding(done);
        suspend.accept(0);
    }

    public long run() {
        int[] state = new int[SUM + 1];
        int suspensions = 0;
        while (resume.applyAsInt(state, numbers) != 0) suspensions++;
        return state[SUM] + suspensions;
    }
}
