package audit

import (
	"debug/elf"
	"encoding/binary"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"

	"dewar/internal/jni"
)

// sharedObject is one of the JDK's native libraries.
type sharedObject struct {
	*elf.File
	name    string
	symbols []elf.Symbol
}

func sharedObjects(t *testing.T, l library) (objects []sharedObject) {
	paths, err := filepath.Glob(filepath.Join(l.LibraryDir(), "lib*.so"))
	must(t, err)
	for _, path := range paths {
		file, err := elf.Open(path)
		if err != nil {
			continue // a link into a package that is not installed
		}
		t.Cleanup(func() { _ = file.Close() })
		symbols, err := file.DynamicSymbols()
		must(t, err)
		objects = append(objects, sharedObject{file, filepath.Base(path), symbols})
	}
	return objects
}

func TestEveryImportOfLibjvmIsExported(t *testing.T) {
	served, unserved := jni.Exports()
	eachLibrary(t, func(t *testing.T, l library) {
		for _, object := range sharedObjects(t, l) {
			for _, s := range object.symbols {
				if s.Section == elf.SHN_UNDEF && s.Library == "libjvm.so" && !slices.Contains(served, s.Name) && !slices.Contains(unserved, s.Name) {
					t.Errorf("%s imports %s", object.name, s.Name)
				}
			}
		}
	})
}

// workingFunctions returns the libraries' native methods that need nothing that dewar's libjvm.so lacks.
func workingFunctions(t *testing.T, l library) map[string]bool {
	_, unserved := jni.Exports()
	working := map[string]bool{}
	for _, object := range sharedObjects(t, l) {
		slots := object.importSlots(t, unserved)
		for _, s := range object.symbols {
			if strings.HasPrefix(s.Name, "Java_") && s.Section != elf.SHN_UNDEF && !object.usesPrivateTable(s.Name) {
				working[s.Name] = len(slots) == 0 || !object.refersTo(slots, s.Value, s.Size)
			}
		}
	}
	return working
}

// usesPrivateTable is true of the functions that reach the VM through its management table or through JVM TI.
func (o sharedObject) usesPrivateTable(function string) bool {
	switch o.name {
	case "libinstrument.so":
		return true
	case "libmanagement.so":
		return !strings.HasSuffix(function, "getAvailableProcessors")
	case "libmanagement_ext.so":
		return !strings.Contains(function, "OperatingSystemImpl")
	}
	return false
}

// importSlots returns where the loader puts the addresses of some imports.
func (o sharedObject) importSlots(t *testing.T, names []string) map[uint64]bool {
	slots := map[uint64]bool{}
	for _, section := range o.Sections {
		if section.Type != elf.SHT_RELA {
			continue
		}
		entries := make([]elf.Rela64, section.Size/section.Entsize)
		must(t, binary.Read(section.Open(), o.ByteOrder, entries))
		for _, entry := range entries {
			if index := elf.R_SYM64(entry.Info); index != 0 && slices.Contains(names, o.symbols[index-1].Name) {
				slots[entry.Off] = true
			}
		}
	}
	return slots
}

// refersTo reports whether some code uses one of the slots, by itself or through the procedure linkage table.
func (o sharedObject) refersTo(slots map[uint64]bool, start, size uint64) bool {
	const linkageJumpBytes = 11 // a marker and a jump
	inLinkageTable := func(address uint64) bool { return strings.HasPrefix(o.sectionAt(address).Name, ".plt") }
	code := make([]byte, size)
	_, _ = o.sectionAt(start).ReadAt(code, int64(start-o.sectionAt(start).Addr)) // what is missing decodes as no reference
	for at := start; len(code) > 0; {
		in, _ := x86asm.Decode(code, 64)
		length := max(in.Len, 1)
		code, at = code[length:], at+uint64(length)
		for _, operand := range in.Args {
			switch operand := operand.(type) {
			case x86asm.Mem:
				if operand.Base == x86asm.RIP && slots[at+uint64(int32(operand.Disp))] {
					return true
				}
			case x86asm.Rel:
				target := at + uint64(operand)
				if inLinkageTable(target) && !inLinkageTable(start) && o.refersTo(slots, target, linkageJumpBytes) {
					return true
				}
			}
		}
	}
	return false
}

func (o sharedObject) sectionAt(address uint64) *elf.Section {
	for _, section := range o.Sections {
		if address-section.Addr < section.Size && section.Addr != 0 {
			return section
		}
	}
	return o.Sections[0]
}
