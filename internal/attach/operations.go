package attach

import (
	"errors"
	"os"
	"slices"
	"strconv"

	"dewar/internal/host"
	"dewar/internal/natives/convert"
	"dewar/internal/natives/instrument"
	"dewar/internal/natives/management"
	"dewar/internal/object"
	"dewar/internal/options"
	"dewar/internal/threaddump"
	"dewar/internal/vm"
)

var (
	agentProperties = vm.KnownMethod{Class: "jdk/internal/vm/VMSupport", Name: "serializeAgentPropertiesToByteArray", Descriptor: "()[B"}
	toString        = vm.KnownMethod{Class: "java/lang/Throwable", Name: "toString", Descriptor: "()Ljava/lang/String;"}
)

// perform runs an operation on a Java thread that lasts as long as it does.
func perform(stack host.Stack, operation string, args [3]string) (output string, err error) {
	if operation == "threaddump" { // which works when the heap is full
		return threaddump.Text(), nil
	}
	t := vm.Attach(stack, "Attach Listener", vm.SystemThreadGroup, true)
	if t == nil {
		return "", errors.New("the heap is full")
	}
	t.Detach(t.Try(func() {
		err = errors.New("the operation threw an exception")
		if exception := t.Try(func() { output, err = performInJava(t, operation, args) }); exception != 0 {
			err = errors.New(describe(t, exception))
		}
	}))
	return output, err
}

func performInJava(t *vm.Thread, operation string, args [3]string) (string, error) {
	switch operation {
	case "load":
		return loadAgent(t, args[0], args[2])
	case "properties":
		return management.SystemProperties(t), nil
	case "agentProperties":
		return string(convert.Bytes(agentProperties.Call(t).Handle())), nil
	case "jcmd":
		return management.Execute(t, args[0]), nil
	case "dumpheap":
		return management.DumpHeap(t, args[0]), nil
	case "inspectheap":
		return management.Execute(t, "GC.class_histogram"), nil
	case "printflag":
		if s, found := management.FindFlag(args[0]); found {
			return s.Option() + "\n", nil
		}
		return "", errors.New("no such flag '" + args[0] + "'")
	case "setflag":
		return "", setFlag(t, args[0], args[1])
	}
	return "", errors.New("dewar does not support the operation " + operation)
}

func setFlag(t *vm.Thread, name, text string) (err error) {
	s, _ := management.FindFlag(name)
	if !options.IsManageable(s.Name) {
		return errors.New("flag '" + name + "' cannot be changed")
	}
	var value any = text
	if _, isSwitch := s.Value.(bool); isSwitch {
		if value, err = strconv.ParseBool(text); err != nil {
			return errors.New("flag '" + name + "' must be true or false")
		}
	}
	management.SetFlag(t, name, value)
	return nil
}

func loadAgent(t *vm.Thread, library, option string) (string, error) {
	switch {
	case library != "instrument":
		return "", errors.New("dewar has no JVM TI, which native agents need")
	case !vm.Options.EnableDynamicAgentLoading:
		return "", errors.New("dynamic agent loading is turned off by -XX:-EnableDynamicAgentLoading")
	}
	status, expected := "0", slices.Contains(vm.Options.Arguments, "-XX:+EnableDynamicAgentLoading")
	if failure, exception := instrument.Agentmain(t, option, !expected); exception != 0 {
		status = failure
		_, _ = os.Stderr.WriteString("Agent failed to start: " + describe(t, exception) + "\n")
	}
	return "return code: " + status + "\n", nil
}

func describe(t *vm.Thread, exception object.Handle) string {
	return convert.Text(toString.Call(t, vm.Object(exception)).Handle())
}
