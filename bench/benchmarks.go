package main

import (
	"bytes"
	"path/filepath"
	"regexp"
	"strings"
)

// A benchmark is a command line for both VMs. It runs in a scratch folder that holds java/ and classes/.
type benchmark struct {
	name     string
	args     []string
	isKernel bool // reports the time of a warm iteration, where a program is timed from start to exit
}

func programs(sources []string) []benchmark {
	program := func(name, line string, more ...string) benchmark {
		return benchmark{name: name, args: append(strings.Fields(line), more...)}
	}
	return []benchmark{
		program("hello", "-cp classes Hello"),
		program("source-file", "java/Hello.java"),
		program("javac", "-m jdk.compiler/com.sun.tools.javac.Main -Xlint:all -d out", sources...),
		program("javadoc", "-m jdk.javadoc/jdk.javadoc.internal.tool.Main -quiet -private -Xdoclint:none -d out", sources...),
		program("javap", "-m jdk.jdeps/com.sun.tools.javap.Main -c -p java.lang.String java.lang.Character java.math.BigDecimal",
			"java.util.Arrays", "java.util.regex.Pattern", "java.util.concurrent.ConcurrentHashMap"),
		program("jdeps", "-m jdk.jdeps/com.sun.tools.jdeps.Main -verbose:class -m java.xml"),
	}
}

// kernels makes two benchmarks of each source that declares its sizes.
func kernels(sources []string) (all []benchmark) {
	for _, source := range sources {
		text, _ := javaFiles.ReadFile(source)
		if !bytes.Contains(text, []byte("@Kernel.Sizes")) {
			continue
		}
		heap := "-Xmx128m" // or the second would pass in page faults, while the heap grows
		if own := regexp.MustCompile(`-Xmx\w+`).Find(text); own != nil {
			heap = string(own)
		}
		class := strings.TrimSuffix(filepath.Base(source), ".java")
		for _, size := range [...]string{"small", "large"} {
			all = append(all, benchmark{strings.ToLower(class) + "/" + size, []string{
				heap, "--enable-native-access=ALL-UNNAMED", "-Djava.library.path=.", "-Dclock=" + *clock, "-cp", "classes", "Kernel", class, size,
			}, true})
		}
	}
	return all
}
