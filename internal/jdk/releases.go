package jdk

var release25 = Release{
	Feature: 25, JNIVersion: 24 << 16, ManagementVersion: "4.0",
	SourceLauncher: "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher",
	LambdaSuffix:   "$$Lambda",
}

var release21 = Release{
	Feature: 21, JNIVersion: 21 << 16, ManagementVersion: "4.0",
	SourceLauncher:   oldSourceLauncher,
	LambdaSuffix:     "$$Lambda",
	MonitorsPin:      true,
	HiddenReferences: []Member{{mirror, "protectionDomain", ""}, {mirror, "signers", ""}},
	changes:          [][]Change{changesUpTo21, {{Member{thread, "sleepNanos0", "(J)V"}, Member{thread, "sleep0", "(J)V"}, nil}}},
}

var release17 = Release{
	Feature: 17, JNIVersion: 10 << 16, ManagementVersion: "3.0",
	SourceLauncher:    oldSourceLauncher,
	LambdaSuffix:      "$$Lambda$1",
	GroupsListThreads: true,
	HiddenReferences:  []Member{{mirror, "protectionDomain", ""}, {mirror, "signers", ""}, {"java/lang/invoke/VarHandle", "declaringClass", ""}},
	changes:           [][]Change{changesUpTo21, changesUpTo17},
}

var changesUpTo21 = []Change{
	{
		Member{loader, "findNative", "(L" + loader + ";L" + mirror + ";" + text + text + ")J"},
		Member{loader, "findNative", "(L" + loader + ";" + text + ")J"}, []int{0, 2},
	},
	{
		Member{moduleBootstrap, "addExtraExportsAndOpens", "(Ljava/lang/ModuleLayer;)V"},
		Member{moduleBootstrap, "addExtraExportsAndOpens", "(Ljava/lang/ModuleLayer;)Z"}, nil,
	},
	{
		Member{reflection + "DirectMethodHandleAccessor$NativeAccessor", "invoke0", invokes},
		Member{reflection + "NativeMethodAccessorImpl", "invoke0", invokes}, nil,
	},
	{
		Member{reflection + "DirectConstructorHandleAccessor$NativeAccessor", "newInstance0", constructs},
		Member{reflection + "NativeConstructorAccessorImpl", "newInstance0", constructs}, nil,
	},
	{
		Member{walker, "fetchStackFrames", "(IJIII" + objects + ")I"},
		Member{walker, "fetchStackFrames", "(JJII" + objects + ")I"}, []int{0, 1, 2, 4, 5, 6},
	},
}

var changesUpTo17 = []Change{
	{
		Member{walker, "callStackWalk", "(IILjdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;II" + objects + ")" + object},
		Member{walker, "callStackWalk", "(JIII" + objects + ")" + object}, []int{0, 1, 2, 5, 6, 7},
	},
	{Member{"java/lang/Object", "wait0", "(J)V"}, Member{"java/lang/Object", "wait", "(J)V"}, nil},
	{Member{thread, "yield0", "()V"}, Member{thread, "yield", "()V"}, nil},
	{Member{threadFields, "threadStatus", ""}, Member{thread, "threadStatus", ""}, nil},
	{Member{threadFields, "daemon", ""}, Member{thread, "daemon", ""}, nil},
	{Member{threadFields, "priority", ""}, Member{thread, "priority", ""}, nil},
	{Member{threadFields, "stackSize", ""}, Member{thread, "stackSize", ""}, nil},
	{Member{threadFields, "group", ""}, Member{thread, "group", ""}, nil},
	{
		Member{linker, "linkCallSite", "(" + object + bootstrapCall + objects + ")" + memberName},
		Member{linker, "linkCallSite", "(" + object + "I" + bootstrapCall + objects + ")" + memberName}, []int{0, Unused, 1, 2, 3, 4, 5},
	},
	{
		Member{linker, "linkDynamicConstant", "(" + object + bootstrapCall + ")" + object},
		Member{linker, "linkDynamicConstant", "(" + object + "I" + bootstrapCall + ")" + object}, []int{0, Unused, 1, 2, 3, 4},
	},
	{Member{directBuffer, "<init>", "(JJ)V"}, Member{directBuffer, "<init>", "(JI)V"}, nil},
	{Member{instrumentation, "<init>", "(JZZZ)V"}, Member{instrumentation, "<init>", "(JZZ)V"}, []int{0, 1, 2}},
}

const (
	oldSourceLauncher = "jdk.compiler/com.sun.tools.javac.launcher.Main"

	mirror          = "java/lang/Class"
	loader          = "java/lang/ClassLoader"
	moduleBootstrap = "jdk/internal/module/ModuleBootstrap"
	thread          = "java/lang/Thread"
	threadFields    = thread + "$FieldHolder"
	walker          = "java/lang/StackStreamFactory$AbstractStackWalker"
	linker          = "java/lang/invoke/MethodHandleNatives"
	directBuffer    = "java/nio/DirectByteBuffer"
	instrumentation = "sun/instrument/InstrumentationImpl"
	reflection      = "jdk/internal/reflect/"

	object        = "Ljava/lang/Object;"
	objects       = "[" + object
	text          = "Ljava/lang/String;"
	memberName    = "Ljava/lang/invoke/MemberName;"
	bootstrapCall = object + object + object + object
	invokes       = "(Ljava/lang/reflect/Method;" + object + objects + ")" + object
	constructs    = "(Ljava/lang/reflect/Constructor;" + objects + ")" + object
)
