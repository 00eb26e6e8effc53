package randomjava

import "strings"

// listJava puts the members in a class, with a line for each statement that is not within parentheses.
func listJava(class, superclass, members string) string {
	var out, line strings.Builder
	out.WriteString("import java.lang.invoke.*;\nimport java.util.*;\nimport java.util.function.*;\n\n")
	indent, parentheses := 0, 0
	for _, c := range "public class " + class + " extends " + superclass + " { " + members + " }" {
		line.WriteRune(c)
		switch {
		case c == '(':
			parentheses++
		case c == ')':
			parentheses--
		case parentheses == 0 && strings.ContainsRune(";{}", c):
			if c == '}' {
				indent--
			}
			out.WriteString(strings.Repeat("    ", indent) + strings.Join(strings.Fields(line.String()), " ") + "\n")
			if line.Reset(); c == '{' {
				indent++
			}
		}
	}
	return out.String()
}
