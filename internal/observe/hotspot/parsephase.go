package hotspot

import (
	"strconv"
	"strings"

	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/jit"
	"dewar/internal/observe/listing"
	"dewar/internal/vm"
)

// parsePhase writes the inlining decisions of one task. Each type and method is declared once, and then known by number.
type parsePhase struct {
	*document
	ids map[string]int
}

func writeParsePhase(d *document, e jit.Compilation) {
	calls := listing.Copy(e.Code, listing.DecisionsOf(e.Trace)).Calls()
	name := "buildIR"
	if compilerName(e.Tier) == "c2" {
		name = "parse"
	}
	d.open("phase", "name", name, "stamp", vm.Uptime()-e.Took)
	parsePhase{d, map[string]int{}}.body(calls)
	d.close("phase")
}

// body writes the method that is the first of the calls, and returns the calls that come after its own.
func (p parsePhase) body(calls []listing.Call) []listing.Call {
	own, calls := calls[0], calls[1:]
	p.open("parse", "method", p.method(own.Callee), "uses", own.Callee.Meta.Invocations)
	for len(calls) > 0 && calls[0].Depth > own.Depth {
		if p.call(&calls[0]); calls[0].Outcome == code.Inlined {
			calls = p.body(calls)
		} else {
			calls = calls[1:]
		}
	}
	p.close("parse")
	return calls
}

func (p parsePhase) call(call *listing.Call) {
	p.empty("bc", "code", call.At.Method.Code().Bytes[call.At.BCI], "bci", call.At.BCI)
	var callee int
	if call.Callee != nil {
		callee = p.method(call.Callee)
	} else {
		named := listing.Named(call.At)
		callee = p.member(named.Class, named.Name, named.Descriptor, attributes{"bytes", 0, "iicount", 0})
	}
	count := call.Seen.Total()
	if count == 0 {
		count = uint64(float64(call.Freq) * float64(call.At.Method.Meta.Invocations))
	}
	a := attributes{"method", callee, "count", count, "prof_factor", "1.000000"}
	for i, class := range call.Seen.Classes {
		if name := [...]string{"receiver", "receiver2"}[i]; class != nil {
			a = append(a, name, p.class(class.Name), name+"_count", call.Seen.Counts[i])
		}
	}
	p.empty("call", a...)
	switch call.Outcome {
	case code.Inlined:
		p.empty("inline_success", "reason", call.Verdict())
	case code.Expanded:
		p.empty("intrinsic", "id", "_"+classfile.ToUTF8(call.Callee.Name))
	case code.Called:
		p.empty("inline_fail", "reason", inlineFailure(call))
		p.empty("direct_call", "bci", call.At.BCI)
	case code.Dispatched:
		p.empty("virtual_call", "bci", call.At.BCI)
	}
}

// inlineFailure uses HotSpot's words where it has the same rule, since JITWatch makes suggestions from them.
func inlineFailure(call *listing.Call) string {
	switch call.Refusal {
	case "too large":
		return "too big"
	case "has large code":
		return "already compiled into a big method"
	case "too deep":
		return "inlining too deep"
	case "recursive":
		return "recursive inlining is too deep"
	case "cold":
		return "call site not reached"
	case "over budget":
		return "NodeCountInliningCutoff"
	case "no bytecode":
		return "native method"
	}
	return call.Refusal
}

func (p parsePhase) declare(tag, key string, a attributes) int {
	if key = tag + key; p.ids[key] == 0 {
		p.ids[key] = len(p.ids) + 1
		p.empty(tag, append(attributes{"id", p.ids[key]}, a...)...)
	}
	return p.ids[key]
}

func (p parsePhase) class(name string) int {
	return p.declare("klass", name, attributes{"name", classfile.ToUTF8(classfile.ExternalName(name))})
}

func (p parsePhase) typeOf(descriptor string) int {
	if kind := classfile.KindOf(descriptor); kind != classfile.Reference {
		return p.declare("type", descriptor, attributes{"name", kind})
	}
	return p.class(classfile.ClassNameOf(descriptor))
}

func (p parsePhase) method(m *vm.Method) int {
	return p.member(m.Class.Name, m.Name, m.Descriptor, attributes{"flags", int(m.Flags), "bytes", len(m.Code().Bytes), "iicount", m.Meta.Invocations})
}

func (p parsePhase) member(class, name, descriptor string, more attributes) int {
	a := attributes{"holder", p.class(class), "name", classfile.ToUTF8(name), "return", p.typeOf(classfile.ReturnType(descriptor))}
	var arguments []string
	for argument := range classfile.Args(descriptor) {
		arguments = append(arguments, strconv.Itoa(p.typeOf(argument)))
	}
	if len(arguments) > 0 {
		a = append(a, "arguments", strings.Join(arguments, " "))
	}
	return p.declare("method", class+"."+name+descriptor, append(a, more...))
}
