package command

import (
	"slices"
	"strings"
	"testing"

	"dewar/internal/options"
)

// FuzzArgumentFile checks that no text causes a Go panic, and that its words come back whole when they are quoted.
func FuzzArgumentFile(f *testing.F) {
	f.Add("\ufeff-cp 'a b:c' # comment\r\n-Dx=\"1\\\r\n  2\\t\" -Xmx1g -Xss2m -ea:p... --add-opens=a/b=c Main arg")
	f.Add("-XX:+UseG1GC -XX:MaxRAMPercentage=50.5 -XX:C2HashRange=1-2 -XX:CompileCommand=exclude,A::b -XX:Tier4InvocationThreshold=7")
	f.Add("-Xlog:gc*=debug,class+load:file=gc.log:time,tags:filecount=2,filesize=1M -javaagent:a.jar=b --source 25 -m a/b")
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	f.Fuzz(func(t *testing.T, text string) {
		splitVariable(text)
		words, quoted := splitArgumentFile(text), ""
		for _, word := range words {
			quoted += ` "` + quote.Replace(word) + `"`
		}
		if again := splitArgumentFile(quoted); !slices.Equal(again, words) {
			t.Errorf("%q came back as %q", words, again)
		}
		// With these, parsing reads no other file.
		c, err := Parse(append([]string{"--disable-@files"}, words...), func(string) (string, bool) { return "", false })
		if err == nil {
			_, err = options.Parse(c.VMArgs)
		}
		if err != nil && err.Error() == "" {
			t.Error("the error does not name its cause")
		}
	})
}
