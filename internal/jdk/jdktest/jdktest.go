// Package jdktest gives tests real class files, from the newest JDK that is installed.
package jdktest

import (
	"slices"
	"strings"
	"testing"

	"dewar/internal/classfile"
	"dewar/internal/jdk"
)

// BaseModule returns a reader of java.base, which gives nil for a class that is not there, and the names in java.util.
func BaseModule(t testing.TB) (find func(name string) *classfile.Class, names []string) {
	home, err := jdk.FindRelease(jdk.Newest)
	if err != nil {
		t.Fatal(err)
	}
	image, err := home.OpenImage()
	if err != nil {
		t.Fatal(err)
	}
	for module, name := range image.Classes() {
		if module == "java.base" && strings.HasPrefix(name, "java/util/") {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		t.Fatal("no classes in java.util")
	}
	slices.Sort(names)
	return func(name string) *classfile.Class {
		data, err := image.Class("java.base", name)
		if err != nil {
			return nil
		}
		class, err := classfile.Parse(data, classfile.Options{Trusted: true})
		if err != nil {
			t.Fatal(err)
		}
		return class
	}, names
}
