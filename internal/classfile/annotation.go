package classfile

import "iter"

// Descriptors of the annotations with which the JDK speaks to its VM.
const (
	Stable             = "Ljdk/internal/vm/annotation/Stable;"
	Hidden             = "Ljdk/internal/vm/annotation/Hidden;"
	ForceInline        = "Ljdk/internal/vm/annotation/ForceInline;"
	DontInline         = "Ljdk/internal/vm/annotation/DontInline;"
	Contended          = "Ljdk/internal/vm/annotation/Contended;"
	IntrinsicCandidate = "Ljdk/internal/vm/annotation/IntrinsicCandidate;"
	CallerSensitive    = "Ljdk/internal/reflect/CallerSensitive;"
	LambdaFormCompiled = "Ljava/lang/invoke/LambdaForm$Compiled;"
)

// maxAnnotationDepth bounds recursion over annotations, which no format check covers.
const maxAnnotationDepth = 64

// Annotations returns the RuntimeVisibleAnnotations attribute as reflection wants it, or nil.
func (a Attributes) Annotations() []byte { return a.Attribute("RuntimeVisibleAnnotations") }

// TypeAnnotations returns the RuntimeVisibleTypeAnnotations attribute, or nil.
func (a Attributes) TypeAnnotations() []byte { return a.Attribute("RuntimeVisibleTypeAnnotations") }

// ParameterAnnotations returns the RuntimeVisibleParameterAnnotations attribute, or nil.
func (m *Method) ParameterAnnotations() []byte {
	return m.Attribute("RuntimeVisibleParameterAnnotations")
}

// AnnotationDefault returns the AnnotationDefault attribute, or nil.
func (m *Method) AnnotationDefault() []byte { return m.Attribute("AnnotationDefault") }

// AnnotationTypes yields the descriptor of each run-time visible annotation, up to the first malformed one.
func (a Attributes) AnnotationTypes() iter.Seq[string] {
	return func(yield func(string) bool) {
		body := a.Annotations()
		if len(body) < 2 {
			return
		}
		rest := body[2:]
		for range u2(body, 0) {
			if len(rest) < 4 || !yield(a.class.Pool.UTF8(u2(rest, 0))) {
				return
			}
			rest = skipAnnotation(rest, 0)
		}
	}
}

// HasAnnotation reports whether a run-time visible annotation has this descriptor.
func (a Attributes) HasAnnotation(descriptor string) bool {
	for found := range a.AnnotationTypes() {
		if found == descriptor {
			return true
		}
	}
	return false
}

// skipAnnotation returns what follows an annotation, or nil if it is malformed.
func skipAnnotation(b []byte, depth int) []byte {
	if len(b) < 4 {
		return nil
	}
	pairs := u2(b, 2)
	b = b[4:]
	for ; pairs > 0 && b != nil; pairs-- {
		b = skipElementValue(skip(b, 2), depth)
	}
	return b
}

func skipElementValue(b []byte, depth int) []byte {
	if len(b) < 3 || depth > maxAnnotationDepth {
		return nil
	}
	switch b[0] {
	case 'e':
		return skip(b, 5)
	case '@':
		return skipAnnotation(b[1:], depth+1)
	case '[':
		values := u2(b, 1)
		for b = b[3:]; values > 0 && b != nil; values-- {
			b = skipElementValue(b, depth+1)
		}
		return b
	}
	return b[3:]
}

func skip(b []byte, n int) []byte {
	if len(b) < n {
		return nil
	}
	return b[n:]
}
