package command

import (
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"dewar/internal/options"
)

type environment map[string]string

func (e environment) lookup(name string) (string, bool) {
	value, ok := e[name]
	return value, ok
}

func inFolderWith(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestParseCommand(t *testing.T) {
	inFolderWith(t, map[string]string{
		"A.java": "", "one.jar": "", "empty": "",
		"options": "-cp out\n-Dp='a b' Main @inner", "path": "from-file", "nested": "@options",
	})
	for _, test := range []struct {
		line    string
		env     environment
		mode    Mode
		target  string
		vm      string
		program string
	}{
		{"Main a -b", nil, Class, "Main", "-Djava.class.path=.", "a|-b"},
		{"Main", environment{"CLASSPATH": "lib"}, Class, "Main", "-Djava.class.path=lib", ""},
		{"-cp *:x -ea Main", nil, Class, "Main", "-Djava.class.path=one.jar:x|-ea", ""},
		{"--class-path= Main", nil, Class, "Main", "-Djava.class.path=", ""},
		{"-Djava.class.path=x Main", nil, Class, "Main", "-Djava.class.path=x", ""},
		{"-jar -Xint one.jar -jar", nil, Jar, "one.jar", "-Xint|-Djava.class.path=one.jar", "-jar"},
		{"-p mods --add-opens a/b=c -m m/p.C -ea", nil, Module, "m/p.C", "--module-path=mods|--add-opens=a/b=c|-Djdk.module.main=m", "-ea"},
		{"--module=m @options", nil, Module, "m", "-Djdk.module.main=m", "@options"},
		{"A.java x", nil, Source, SourceLauncher, "-Djava.class.path=.|--add-modules=ALL-DEFAULT", "A.java|x"},
		{"--source 21 script", nil, Source, SourceLauncher, "-Djdk.internal.javac.source=21|--add-modules=ALL-DEFAULT", "script"},
		{"Absent.java", nil, Class, "Absent.java", "-Djava.class.path=.", ""},
		{"@empty @options @options", nil, Class, "Main", "-Djava.class.path=out|-Dp=a b", "@inner|@options"},
		{"-cp @path @@Main", nil, Class, "@Main", "-Djava.class.path=from-file", ""},
		{"-cp x @nested", nil, Class, "@options", "-Djava.class.path=x", ""},
		{"--disable-@files -cp @path Main", nil, Class, "Main", "-Djava.class.path=@path", ""},
		{"-Db Main", environment{Variable: `-cp "a b" -Da`}, Class, "Main", "-Djava.class.path=a b|-Da|-Db", ""},
	} {
		t.Run(test.line, func(t *testing.T) {
			c, err := Parse(strings.Fields(test.line), test.env.lookup)
			if err != nil {
				t.Fatal(err)
			}
			program := strings.Join(c.ProgramArgs, "|")
			if c.Mode != test.mode || c.Target != test.target || program != test.program {
				t.Errorf("mode %d, target %q, arguments %q", c.Mode, c.Target, program)
			}
			command := strings.TrimSpace(test.target + " " + strings.Join(c.ProgramArgs, " "))
			want := test.vm + "|-Dsun.java.command=" + command + "|-Dsun.java.launcher=SUN_STANDARD"
			if got := strings.Join(c.VMArgs, "|"); got != want {
				t.Errorf("VM arguments:\n got %s\nwant %s", got, want)
			}
		})
	}
}

func TestCommandErrors(t *testing.T) {
	inFolderWith(t, map[string]string{"help": "-h", "many": strings.Repeat("a ", maxWords+1), "binary": "PK\x03\x04\x00"})
	for _, test := range []struct{ line, variable, want string }{
		{"-cp", "", "-cp requires class path specification"},
		{"-jar", "", "-jar requires jar file specification"},
		{"-m", "", "-m requires module name"},
		{"--module-path= A", "", "--module-path requires module path specification"},
		{"--add-modules -Dx A", "", "--add-modules requires modules to be specified"},
		{"--source 25 -jar a.jar", "", "Option -jar is not allowed with --source"},
		{"@absent", "", "could not open `absent'"},
		{"@many", "", "the argument file many has more arguments than the limit of 1,000,000"},
		{"@binary", "", "the argument file binary holds zero bytes; save it as UTF-8 text"},
		{"A", "-jar x", "Option -jar is not allowed in environment variable JDK_JAVA_OPTIONS"},
		{"A", "@help", "Option -h in @help is not allowed in environment variable JDK_JAVA_OPTIONS"},
		{"A", "B", "Cannot specify main class in environment variable JDK_JAVA_OPTIONS"},
		{"A", `"-Da`, "Unmatched quote in environment variable JDK_JAVA_OPTIONS"},
	} {
		_, err := Parse(strings.Fields(test.line), environment{Variable: test.variable}.lookup)
		if err == nil || err.Error() != test.want {
			t.Errorf("%s: got %v, want %s", test.line, err, test.want)
		}
	}
}

func TestSplitArgumentFile(t *testing.T) {
	for text, want := range map[string][]string{
		"a\tb\n\n c\f":                     {"a", "b", "c"},
		"-cp x\r\nMain\r\n":                {"-cp", "x", "Main"},
		"# all\na # rest\nb #":             {"a", "b"},
		`"a b"c'd "e' "#" "" z`:            {`a bcd "e`, "#", "", "z"},
		`c:\dir "t\tn\n\\\"q"`:             {`c:\dir`, "t\tn\n\\\"q"},
		"\"one:\\\r\n    two\\\n \\ x\" y": {"one:two x", "y"},
		"\"open quote\nnext":               {"open quote", "next"},
	} {
		if got := splitArgumentFile(text); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestVMOptionsOrder(t *testing.T) {
	inFolderWith(t, map[string]string{"vm": "\ufeff-Dc='in file'\r\n"})
	env := environment{"JAVA_TOOL_OPTIONS": "-Da=tool -Db=tool -Dd=tool", "_JAVA_OPTIONS": "-Db=last"}
	var notes strings.Builder
	o, err := VMOptions([]string{"-Da=line", "-Db=line", "-XX:VMOptionsFile=vm"}, env.lookup, &notes)
	if err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]string{"a": "line", "b": "last", "c": "in file", "d": "tool"} {
		if got, _ := o.Property(key); got != want {
			t.Errorf("%s is %q, want %q", key, got, want)
		}
	}
	if want := "Picked up JAVA_TOOL_OPTIONS: -Da=tool -Db=tool -Dd=tool\nPicked up _JAVA_OPTIONS: -Db=last\n"; notes.String() != want {
		t.Errorf("notes: %q", notes.String())
	}
	_, err = VMOptions(nil, environment{"JAVA_TOOL_OPTIONS": "'-Da"}.lookup, io.Discard)
	if err == nil || err.Error() != "Unmatched quote in JAVA_TOOL_OPTIONS" {
		t.Errorf("got %v", err)
	}
}

func TestOptionFilesThatNameOthers(t *testing.T) {
	inFolderWith(t, map[string]string{
		"vm": "-Xmx64m -XX:Flags=flags", "flags": "MaxHeapSize=32m +PrintGC\rCompileCommandFile=commands", "commands": "# one\rexclude\ta/B.c\r",
		"loop": "-XX:VMOptionsFile=loop", "back": "VMOptionsFile=vm", "many": strings.Repeat("-Da ", options.MaxArguments/2+1),
	})
	got, err := expandOptionFiles([]string{"-Da", "-XX:VMOptionsFile=vm", "-Db"})
	if want := []string{"-XX:MaxHeapSize=32m", "-XX:+PrintGC", "-XX:CompileCommand=exclude a/B.c", "-Da", "-Xmx64m", "-Db"}; !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	for line, want := range map[string]string{
		"-XX:VMOptionsFile=loop":                        "The option '-XX:VMOptionsFile=loop' may not be in the options file 'loop'",
		"-XX:Flags=back":                                "The option '-XX:VMOptionsFile=vm' may not be in the options file 'back'",
		"-XX:VMOptionsFile=many -XX:VMOptionsFile=many": options.ErrTooMany.Error(),
	} {
		if _, err := expandOptionFiles(strings.Fields(line)); err == nil || err.Error() != want {
			t.Errorf("%s: %v", line, err)
		}
	}
}

func TestCheckJar(t *testing.T) {
	end := "PK\x05\x06" + strings.Repeat("\x00", 18)
	inFolderWith(t, map[string]string{"plain.jar": end, "comment.jar": end + strings.Repeat("c", 5000), "text.jar": "text", "empty.jar": ""})
	for path, want := range map[string]string{
		"plain.jar": "", "comment.jar": "",
		"text.jar": "Invalid or corrupt jarfile text.jar", "empty.jar": "Invalid or corrupt jarfile empty.jar",
		".": "Invalid or corrupt jarfile .", "absent.jar": "Unable to access jarfile absent.jar",
	} {
		got := ""
		if err := CheckJar(path); err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}
