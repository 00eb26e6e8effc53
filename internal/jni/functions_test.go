package jni

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"dewar/internal/jdk"
)

// TestTableMatchesHeader checks the length of the table, and the place of the function at each end of each run of constants.
func TestTableMatchesHeader(t *testing.T) {
	installed, err := jdk.FindRelease(jdk.Newest)
	if err != nil {
		t.Fatal(err)
	}
	header, err := os.ReadFile(filepath.Join(installed.Home, "include", "jni.h"))
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(header), "struct JNINativeInterface_ {")
	table, _, _ = strings.Cut(table, "};")
	names := make([]string, firstFunction)
	for _, match := range regexp.MustCompile(`\(JNICALL \*\s*(\w+)\)`).FindAllStringSubmatch(table, -1) {
		names = append(names, match[1])
	}
	if len(names) != int(tableLength) {
		t.Errorf("jni.h has %d entries, and the table %d", len(names), tableLength)
	}
	for name, f := range map[string]function{
		"GetVersion": getVersion, "GetMethodID": getMethodID, "CallObjectMethod": virtualCalls, "CallNonvirtualObjectMethod": nonvirtualCalls,
		"GetObjectField": getFields, "SetObjectField": setFields, "CallStaticObjectMethod": staticCalls,
		"GetStaticObjectField": getStaticFields, "SetStaticObjectField": setStaticFields, "NewString": newString,
		"NewBooleanArray": newArrays, "GetBooleanArrayElements": getElements, "SetBooleanArrayRegion": setRegions,
		"RegisterNatives": registerNatives, "GetStringUTFLengthAsLong": getStringUTFLengthAsLong,
	} {
		if index := slices.Index(names, name); index != int(f) {
			t.Errorf("%s is at %d, want %d", name, f, index)
		}
	}
}
