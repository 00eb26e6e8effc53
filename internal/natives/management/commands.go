package management

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"dewar/internal/classfile"
	"dewar/internal/gc"
	"dewar/internal/hprof"
	"dewar/internal/meta"
	"dewar/internal/natives/convert"
	"dewar/internal/observe/printable"
	"dewar/internal/threaddump"
	"dewar/internal/vm"
	"dewar/internal/xlog"
)

const (
	commandBeanClass = "com/sun/management/internal/DiagnosticCommandImpl"
	agentClass       = "jdk/internal/agent/Agent"
)

// A command is one of jcmd's, and of DiagnosticCommandMBean's. Options that start with a dash ask for detail, and are passed over.
type command struct {
	name, description string
	option            string // the one that clients of the bean expect it to have, if any
	argument          string // the name of the one that it needs, if any
	run               func(t *vm.Thread, argument string) string
}

var commands = [...]command{
	{"GC.class_histogram", "Counts the live objects of each class.", "-all", "", classHistogram},
	{"GC.heap_dump", "Writes the live objects to an HPROF file.", "", "filename", func(t *vm.Thread, file string) string {
		return DumpHeap(t, xlog.WithPID(file))
	}},
	{"GC.heap_info", "Prints the use of each memory pool.", "", "", heapInfo},
	{"GC.run", "Collects the whole heap.", "", "", func(t *vm.Thread, _ string) string {
		t.Collect(gc.Full, "Diagnostic Command")
		return ""
	}},
	{"ManagementAgent.start_local", "Starts the JMX agent for tools on this host.", "", "", func(t *vm.Thread, _ string) string {
		t.LoadModule("jdk.management.agent")
		startLocalAgent.Call(t)
		return ""
	}},
	{"Thread.print", "Prints the stack and locks of every thread.", "-l", "", func(t *vm.Thread, _ string) (dump string) {
		t.Blocking(func() { dump = threaddump.Text() })
		return dump
	}},
	{"VM.command_line", "Prints the options and the program that the VM was started with.", "", "", commandLine},
	{"VM.flags", "Prints the flags that differ from their defaults.", "-all", "", func(*vm.Thread, string) string {
		return vm.Options.Unusual() + "\n"
	}},
	{"VM.system_properties", "Prints the system properties.", "", "", func(t *vm.Thread, _ string) string { return SystemProperties(t) }},
	{"VM.uptime", "Prints the time since the VM started.", "-date", "", func(*vm.Thread, string) string {
		return fmt.Sprintf("%.3f s\n", vm.Uptime().Seconds())
	}},
	{"VM.version", "Prints the version of the class library.", "", "", func(*vm.Thread, string) string {
		return "dewar\nJDK " + vm.JDK.RuntimeVersion + "\n"
	}},
}

var (
	startLocalAgent  = vm.KnownMethod{Class: agentClass, Name: "startLocalManagementAgent", Descriptor: "()V"}
	systemProperties = vm.KnownMethod{Class: "jdk/internal/vm/VMSupport", Name: "serializePropertiesToByteArray", Descriptor: "()[B"}
)

// SystemProperties returns them in the format of a properties file.
func SystemProperties(t *vm.Thread) string {
	return string(convert.Bytes(systemProperties.Call(t).Handle()))
}

func findCommand(t *vm.Thread, name string) *command {
	i := slices.IndexFunc(commands[:], func(c command) bool { return c.name == name })
	if i < 0 {
		t.Throw(vm.IllegalArgumentException, classfile.FromUTF8("Unknown diagnostic command '"+name+"'; 'help' lists dewar's"))
	}
	return &commands[i]
}

// Execute runs a diagnostic command, given as jcmd takes it, and returns its output. It throws if it cannot.
func Execute(t *vm.Thread, line string) string {
	name, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
	if name == "help" {
		var list strings.Builder
		for _, c := range commands {
			fmt.Fprintf(&list, "%-30s%s\n", c.name, c.description)
		}
		return list.String()
	}
	switch c, arguments := findCommand(t, name), argumentsIn(rest); {
	case c.argument == "" && len(arguments) == 0:
		return c.run(t, "")
	case c.argument != "" && len(arguments) == 1:
		return c.run(t, arguments[0])
	default:
		t.Throw(vm.IllegalArgumentException, name+" takes "+cmp.Or(c.argument, "no argument"))
		return ""
	}
}

// argumentsIn splits at spaces, and leaves out the options. An argument in quotes may hold spaces, or start with a dash.
func argumentsIn(text string) (arguments []string) {
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		first, word := text[:1], ""
		if first == `"` || first == "'" {
			word, text, _ = strings.Cut(text[1:], first)
		} else {
			word, text, _ = strings.Cut(text, " ")
		}
		if first != "-" {
			arguments = append(arguments, word)
		}
	}
	return arguments
}

// DumpHeap is GC.heap_dump for a name that is taken as it is.
func DumpHeap(t *vm.Thread, file string) string {
	if _, err := hprof.Write(t, file); err != nil {
		t.Throw("java/io/IOException", classfile.FromUTF8(err.Error()))
	}
	return "Heap dump file created\n"
}

func commandLine(*vm.Thread, string) string {
	program, _ := vm.Options.Property("sun.java.command")
	classPath, _ := vm.Options.Property("java.class.path")
	return fmt.Sprintf("VM Arguments:\njvm_args: %s\njava_command: %s\njava_class_path (initial): %s\n",
		printable.Text(strings.Join(vm.Options.Arguments, " ")), printable.Text(program), printable.Text(classPath))
}

func heapInfo(*vm.Thread, string) string {
	var text strings.Builder
	for pool, usage := range vm.Heap.Stats().Now {
		fmt.Fprintf(&text, "%-15s used %dK, committed %dK\n", poolNames[pool], usage.Used>>10, max(usage.Committed, usage.Used)>>10)
	}
	return text.String()
}

func inspectHeap(t *vm.Thread, f func()) {
	if err := t.InspectHeap(f); err != nil {
		t.Throw("java/lang/IllegalStateException", err.Error())
	}
}

func classHistogram(t *vm.Thread, _ string) string {
	type row struct {
		name           string
		objects, bytes int
	}
	rows := map[meta.ClassID]*row{}
	inspectHeap(t, func() {
		for ref := range vm.Heap.Objects {
			r := rows[ref.ClassID()]
			if r == nil {
				r = &row{name: printable.Name(vm.ClassByID(ref.ClassID()).String())}
				rows[ref.ClassID()] = r
			}
			r.objects, r.bytes = r.objects+1, r.bytes+int(ref.Bytes())
		}
	})
	var text strings.Builder
	var total row
	text.WriteString(" num     #instances         #bytes  class name\n" + strings.Repeat("-", 46) + "\n")
	for i, r := range slices.SortedFunc(maps.Values(rows), func(a, b *row) int { return cmp.Or(b.bytes-a.bytes, strings.Compare(a.name, b.name)) }) {
		fmt.Fprintf(&text, "%4d: %13d %14d  %s\n", i+1, r.objects, r.bytes, r.name)
		total.objects, total.bytes = total.objects+r.objects, total.bytes+r.bytes
	}
	fmt.Fprintf(&text, "Total %13d %14d\n", total.objects, total.bytes)
	return text.String()
}
