package instrument

import (
	"dewar/internal/natives/convert"
	"dewar/internal/object"
	"dewar/internal/vm"
)

// Lookup returns the implementation of a native method, or nil. All but loadAgent0 take the receiver and the agent's index first.
func Lookup(m *vm.Method) vm.Native {
	if m.Class.Name != implementation {
		return nil
	}
	switch m.Name {
	case "loadAgent0":
		return convert.Action(startLauncherAgent)
	case "jarFile":
		return func(t *vm.Thread, args []vm.Value) vm.Value { return vm.Object(convert.NewText(t, agentOf(args).jar)) }
	case "isModifiableClass0":
		return func(_ *vm.Thread, args []vm.Value) vm.Value {
			return vm.Bool(vm.ClassFromMirror(args[2].Handle()).IsModifiable())
		}
	case "isRetransformClassesSupported0":
		return func(_ *vm.Thread, args []vm.Value) vm.Value { return vm.Bool(agentOf(args).retransforms) }
	case "setHasTransformers", "setHasRetransformableTransformers":
		return convert.Action(func(_ *vm.Thread, args []vm.Value) {
			agentOf(args).transformers(m.Name != "setHasTransformers").exist.Store(args[2].Bool())
		})
	case "setNativeMethodPrefixes":
		return convert.Action(setPrefixes)
	case "retransformClasses0":
		return retransformClasses
	case "redefineClasses0":
		return redefineClasses
	case "getAllLoadedClasses0":
		return func(t *vm.Thread, _ []vm.Value) vm.Value {
			return classesWhere(t, func(*vm.Class) bool { return true })
		}
	case "getInitiatedClasses0":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			loader := t.LoaderOf(args[2].Handle())
			return classesWhere(t, func(c *vm.Class) bool { return c.IsRecordedBy(loader) })
		}
	case "getObjectSize0":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			t.CheckNotNull(args[2].Handle())
			return vm.Long(int64(args[2].Handle().Ref().Bytes()))
		}
	case "appendToClassLoaderSearch0":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			if jar, toBoot := args[2].Handle(), args[3].Bool(); toBoot {
				vm.AppendToBootSearch(convert.Text(jar))
			} else {
				appendToSystemSearch(t, jar)
			}
			return 0
		}
	}
	return nil
}

func classesWhere(t *vm.Thread, wanted func(*vm.Class) bool) vm.Value {
	var mirrors []object.Handle
	t.StopTheWorld("ListClasses", func() {
		for _, c := range vm.LoadedClasses() {
			if c.Innermost().IsDefined() && wanted(c) {
				mirrors = append(mirrors, t.NewHandle(c.Mirror().Ref()))
			}
		}
	})
	return vm.Object(convert.NewArray(t, vm.ClassClass, mirrors))
}

func agentOf(args []vm.Value) *agent { return allAgents()[args[1].Long()] }
