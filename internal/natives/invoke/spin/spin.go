// Package spin links the call sites that javac emits for lambdas, string concatenation, records and pattern switches,
// and the calls of core reflection.
//
// The JDK's bootstrap methods build each from method handles, which takes tens of milliseconds to start and leaves
// objects that cannot be stored. Here each site gets one small hidden class, the same in every run, made without
// running Java code. What the bootstrap method would reject, or what is unusual, is left to it.
package spin

import (
	"encoding/hex"
	"slices"
	"strings"

	"dewar/internal/classfile"
	"dewar/internal/classfile/classwriter"
	"dewar/internal/object"
	"dewar/internal/vm"
	"dewar/internal/warm/contentkey"
)

const (
	objectName  = classfile.ObjectName
	stringName  = "java/lang/String"
	objectType  = "L" + objectName + ";"
	stringType  = "L" + stringName + ";"
	objectsName = "java/util/Objects"

	// adapterName is the static method that a site calls.
	adapterName = "get$Lambda"
)

// site is an invokedynamic instruction that is being linked.
type site struct {
	vm.CallSite
	classfile.DynamicRef
	t         *vm.Thread
	caller    *vm.Class
	pool      *classfile.Pool
	arguments []int // the static ones that have not been read
	declined  bool
}

// Link returns what vm.DynamicLinker.CallSite does, or nil to leave the site to its bootstrap method.
func Link(t *vm.Thread, at vm.CallSite, poolIndex int) (adapter *vm.Method, appendix object.Handle) {
	caller := at.Method.Class
	s := &site{CallSite: at, DynamicRef: caller.File.Pool.DynamicRef(poolIndex), t: t, caller: caller, pool: &caller.File.Pool}
	bootstrap := caller.File.BootstrapMethod(s.Bootstrap)
	kind, method := s.pool.MethodHandle(bootstrap.Handle)
	link := linkerFor(s.pool.MemberRef(method), caller.IsHidden())
	if link == nil || kind != classfile.RefInvokeStatic {
		return nil, 0
	}
	s.arguments = bootstrap.Arguments
	var spun *classwriter.Builder
	// The bootstrap method will meet the same error, and report it in its own way.
	if t.Try(func() { t.ResolveMethod(caller, method); spun = link(s, s.resolve(s.Descriptor)) }) != 0 || spun == nil || !s.isSound() {
		return nil, 0
	}
	c := t.DefineForCallSite(at, identified(spun, at), spun.Name != concatClassName)
	initialise(t, c)
	if last := &c.Methods[len(c.Methods)-1]; last.Flags.IsStatic() {
		return last, 0
	}
	return itself.Get(t), t.NewObject(c) // a lambda that captures nothing
}

var (
	linkageError     = vm.KnownClass{Name: vm.LinkageError}
	newInternalError = vm.KnownMethod{Class: vm.InternalError, Name: classfile.ConstructorName, Descriptor: "(Ljava/lang/Throwable;)V"}
)

// initialise may run the initialiser of a lambda's interface. LambdaMetafactory reports a failure of that as an InternalError.
func initialise(t *vm.Thread, c *vm.Class) {
	failure := t.Try(func() { t.Initialise(c) })
	if failure == 0 {
		return
	}
	if linkageError.IsSupertypeOf(vm.ClassOf(failure)) {
		failure = newInternalError.New(t, vm.Object(failure))
	}
	t.Rethrow(failure)
}

// identified returns a class file that differs from that of any other site, so that each has its own profile.
func identified(class *classwriter.Builder, at vm.CallSite) []byte {
	identity := contentkey.OfName([]byte(at.Identity()))
	class.UTF8(hex.EncodeToString(identity[:]))
	return class.Bytes()
}

var itself = vm.KnownMethod{Class: objectsName, Name: "requireNonNull", Descriptor: "(" + objectType + ")" + objectType}

func linkerFor(bootstrap classfile.MemberRef, callerIsHidden bool) func(*site, signature) *classwriter.Builder {
	name, inJDK := strings.CutPrefix(bootstrap.Class, "java/lang/")
	if !inJDK {
		return nil
	}
	switch name += "." + bootstrap.Name; {
	case name == "invoke/StringConcatFactory.makeConcatWithConstants":
		return (*site).concatenation
	case callerIsHidden: // a nestmate cannot name it
	case name == "invoke/LambdaMetafactory.metafactory":
		return (*site).plainLambda
	case name == "invoke/LambdaMetafactory.altMetafactory":
		return (*site).fullLambda
	case name == "runtime/ObjectMethods.bootstrap":
		return (*site).recordMethod
	case name == "runtime/SwitchBootstraps.typeSwitch":
		return (*site).typeSwitch
	case name == "runtime/SwitchBootstraps.enumSwitch":
		return (*site).enumSwitch
	}
	return nil
}

// require declines the site unless a condition holds, and reports whether the site is still accepted.
func (s *site) require(condition bool) bool {
	s.declined = s.declined || !condition
	return !s.declined
}

func (s *site) isSound() bool { return !s.declined && len(s.arguments) == 0 }

func (s *site) nextTag() classfile.Tag {
	if len(s.arguments) == 0 {
		return 0
	}
	return s.pool.Tag(s.arguments[0])
}

// take reads the next static argument. It returns 0, and declines the site, if that has another tag.
func (s *site) take(tag classfile.Tag) (index int) {
	if s.require(s.nextTag() == tag) {
		index, s.arguments = s.arguments[0], s.arguments[1:]
	}
	return index
}

func (s *site) takeString() string {
	if index := s.take(classfile.TagString); index != 0 {
		return s.pool.String(index)
	}
	return ""
}

func (s *site) takeInt() int32 {
	if index := s.take(classfile.TagInteger); index != 0 {
		return s.pool.Int(index)
	}
	return 0
}

func (s *site) takeClass() *vm.Class {
	if index := s.take(classfile.TagClass); index != 0 {
		return s.t.ResolveClass(s.caller, index)
	}
	return vm.ObjectClass
}

func (s *site) takeSignature() signature {
	if index := s.take(classfile.TagMethodType); index != 0 {
		return s.resolve(s.pool.MethodType(index))
	}
	return s.resolve("()V")
}

// signature is a resolved method descriptor.
type signature struct {
	descriptor string
	parameters []*vm.Class
	result     *vm.Class
}

func (s *site) resolve(descriptor string) signature {
	resolved := signature{descriptor: descriptor}
	for parameter := range classfile.Args(descriptor) {
		resolved.parameters = append(resolved.parameters, s.t.ResolveType(s.caller, parameter))
	}
	resolved.result = s.t.ResolveType(s.caller, classfile.ReturnType(descriptor))
	return resolved
}

func (g signature) is(result *vm.Class, parameters ...*vm.Class) bool {
	return g.result == result && slices.Equal(g.parameters, parameters)
}

func primitive(kind classfile.Kind) *vm.Class { return vm.PrimitiveClass(kind) }

// newClass starts a class that is never verified, and so needs no stack maps.
func newClass(name string) *classwriter.Builder {
	b := classwriter.New(vm.Release.ClassVersion(), name)
	b.Flags = classfile.AccSuper | classfile.AccFinal | classfile.AccSynthetic
	return b
}
