package hotspot

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/jdk"
	"dewar/internal/jit"
	"dewar/internal/mem"
	"dewar/internal/observe/listing"
	"dewar/internal/options"
	"dewar/internal/vm"
	"dewar/internal/xlog"
)

// compilationLog is the file of -XX:+LogCompilation. HotSpot appends each compiler thread's tasks at exit. Here they
// are written as they end, so that the log of a process that was killed has them too.
type compilationLog struct {
	options *options.Options

	mu       sync.Mutex
	file     *os.File
	compiler string // of the last task
}

func startCompilationLog(o *options.Options, j *jdk.JDK) error {
	if !o.LogCompilation {
		return nil
	}
	file, err := os.Create(xlog.WithPID(cmp.Or(o.LogFile, "hotspot_pid%p.log")))
	if err != nil {
		return fmt.Errorf("could not open the compilation log: %w", err)
	}
	l := &compilationLog{options: o, file: file}
	l.write(func(d *document) { writeHeader(d, o, j) })
	vm.ClassLoads.Listen(l.classLoaded)
	jit.Requests.Listen(func(e jit.Request) {
		l.write(func(d *document) { d.empty("task_queued", describeTask(e, vm.Uptime())...) })
	})
	jit.Compilations.Listen(func(e jit.Compilation) { l.write(func(d *document) { l.compiled(d, e) }) })
	jit.Deoptimisations.Listen(func(e jit.Deoptimisation) { l.write(func(d *document) { writeDeoptimisation(d, e) }) })
	jit.Sweeps.Listen(func(e jit.Sweep) {
		l.write(func(d *document) {
			d.empty("sweeper", "state", "finished", "traversals", e.Number, "free_code_cache", e.LimitBytes-e.LiveBytes, "stamp", vm.Uptime())
		})
	})
	vm.Exits.Listen(func(int) { l.finish() })
	return nil
}

// write adds whole elements. What cannot be written is lost, and the program goes on.
func (l *compilationLog) write(compose func(*document)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var d document
	compose(&d)
	_, _ = l.file.WriteString(d.String())
}

func writeHeader(d *document, o *options.Options, j *jdk.JDK) {
	d.WriteString("<?xml version='1.0' encoding='UTF-8'?>\n")
	d.open("hotspot_log", "version", "160 1", "process", os.Getpid(), "time_ms", time.Now().UnixMilli())
	d.open("vm_version")
	d.element("name", "dewar")
	d.element("release", j.RuntimeVersion)
	d.element("info", fmt.Sprintf("dewar (%s) for linux-amd64 JRE (%[1]s)", j.RuntimeVersion))
	d.close("vm_version")
	d.open("vm_arguments")
	d.element("args", strings.Join(o.Arguments, " "))
	command, _ := o.Property("sun.java.command")
	d.element("command", command)
	d.close("vm_arguments")
	d.open("tty")
}

// finish closes the file, so that threads which still run add nothing after the last tag.
func (l *compilationLog) finish() {
	l.mu.Lock()
	defer l.mu.Unlock()
	var d document
	d.close("tty")
	d.empty("hotspot_log_done", "stamp", vm.Uptime())
	d.close("hotspot_log")
	_, _ = l.file.WriteString(d.String())
	_ = l.file.Close()
}

// classLoaded writes the line from which JITWatch learns the class path.
func (l *compilationLog) classLoaded(e vm.ClassLoad) {
	if strings.HasPrefix(e.Source, "file:") {
		l.write(func(d *document) { d.line("[Loaded " + listing.ClassName(e.Class) + " from " + e.Source + "]") })
	}
}

func signature(m *vm.Method) string {
	return classfile.ToUTF8(classfile.ExternalName(m.Class.Name) + " " + m.Name + " " + m.Descriptor)
}

func identify(r jit.Request) attributes {
	a := attributes{"compile_id", r.ID}
	if r.Loop != code.NoOSR {
		a = append(a, "compile_kind", "osr")
	}
	return append(a, "compiler", compilerName(r.Tier), "level", r.Tier)
}

func describeMethod(m *vm.Method) attributes {
	calls := m.Meta.Invocations
	return attributes{"method", signature(m), "bytes", len(m.Code().Bytes), "count", calls, "backedge_count", m.Meta.BackEdges, "iicount", calls}
}

func describeTask(r jit.Request, stamp time.Duration) attributes {
	a := slices.Concat(identify(r), describeMethod(r.Method))
	if r.Loop != code.NoOSR {
		a = append(a, "osr_bci", r.Loop)
	}
	return append(a, "stamp", stamp)
}

func (l *compilationLog) compiled(d *document, e jit.Compilation) {
	now, success, size := vm.Uptime(), 0, 0
	if c := e.Code; c != nil {
		for line := range strings.Lines(assemblyOf(l.options, e)) {
			d.line(strings.TrimSuffix(line, "\n"))
		}
		address := fmt.Sprintf("0x%016x", uint64(c.Start))
		success, size = 1, len(c.Bytes)
		d.empty("nmethod", append(describeTask(e.Request, now), "entry", address, "size", c.Size(), "address", address, "insts_offset", 0)...)
	}
	// JITWatch gives a task to the thread that was named last.
	if name := compilerName(e.Tier); name != l.compiler {
		l.compiler = name
		d.empty("start_compile_thread", "name", strings.ToUpper(name)+" CompilerThread", "thread", name[1:], "process", os.Getpid(), "stamp", now-e.Took)
	}
	task := describeTask(e.Request, now-e.Took)
	if e.Stored {
		task = append(task, "comment", remarkOn(e))
	}
	d.open("task", task...)
	if e.Err != nil {
		d.empty("failure", "reason", e.Err, "phase", "compile")
	} else {
		writeParsePhase(d, e)
	}
	d.empty("code_cache", "free_code_cache", max(e.CacheLimitBytes-mem.CodeUsed(), 0))
	d.empty("task_done", "success", success, "nmsize", size, "count", e.Method.Meta.Invocations, "stamp", now)
	d.close("task")
}

// trapReasons are HotSpot's nearest names.
var trapReasons = [code.TrapReasonCount]string{
	code.TrapNullCheck: "null_check", code.TrapRangeCheck: "range_check", code.TrapDivideByZero: "div0_check",
	code.TrapCastFailed: "class_check", code.TrapArrayStore: "array_check", code.TrapReceiverType: "class_check",
	code.TrapUntakenBranch: "unstable_if", code.TrapUnlinked: "unloaded", code.TrapUninitialised: "uninitialized",
	code.TrapIntrinsic: "intrinsic", code.TrapLoopPredicate: "predicate",
}

func writeDeoptimisation(d *document, e jit.Deoptimisation) {
	id, reason := append(identify(e.Request), "stamp", vm.Uptime()), "marked for deoptimization"
	if e.Trap != nil {
		reason = "uncommon trap"
		d.open("uncommon_trap", append(attributes{"reason", cmp.Or(trapReasons[e.Trap.Reason], "unhandled"), "action", "reinterpret"}, id...)...)
		for _, p := range e.TrapFrames() {
			d.empty("jvms", append(attributes{"bci", p.BCI}, describeMethod(p.Method)...)...)
		}
		d.close("uncommon_trap")
	}
	d.empty("make_not_entrant", append(attributes{"reason", reason, "comment", describeCause(e)}, id...)...)
}
