package jni

import (
	"testing"

	"dewar/internal/host"
)

func TestSymbolNames(t *testing.T) {
	got := SymbolNames("a/b_c/Outer$Inner", "é", "([Ljava/lang/String;I)V")
	const short = "Java_a_b_1c_Outer_00024Inner__000e9"
	if want := [2]string{short, short + "___3Ljava_lang_String_2I"}; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// The indices are those that the JNI specification gives.
func TestFunctionsAreAtTheirIndices(t *testing.T) {
	for f, index := range map[function]int{
		findClass: 6, getMethodID: 33, virtualCalls: 34, getFieldID: 94, getStaticMethodID: 113, getStaticFieldID: 144,
		newString: 163, newArrays: 175, getElements: 183, setRegions: 207, registerNatives: 215, exceptionCheck: 228,
		getStringUTFLengthAsLong: 235,
	} {
		if int(f) != index {
			t.Errorf("the function at %d is numbered %d", index, f)
		}
	}
	if last := int(firstUnserved) + len(unserved); last > host.ForeignStubs {
		t.Errorf("%d functions need stubs, of which there are %d", last, host.ForeignStubs)
	}
}
