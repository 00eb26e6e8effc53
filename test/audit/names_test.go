package audit

import (
	"errors"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"dewar/internal/classfile"
	"dewar/internal/intrinsic"
	"dewar/internal/jdk"
)

// TestNamesInEachRelease looks up each class, field and method that the VM's source names or has an intrinsic for.
// Those that a release lacks must be the ones in testdata, which no code may need on that release.
func TestNamesInEachRelease(t *testing.T) {
	named := namesInSource(t)
	for class, method := range intrinsic.Methods {
		named = append(named, jdk.Member{Class: class, Name: method[0], Descriptor: method[1]})
	}
	eachLibrary(t, func(t *testing.T, l library) {
		var absent []string
		for _, newest := range named {
			here := l.Release().Spell(newest).Here
			if class := l.class(t, here.Class); class == nil {
				absent = append(absent, here.Class+"\n")
			} else if !l.declares(t, class, here) {
				absent = append(absent, here.Class+"."+here.Name+here.Descriptor+"\n")
			}
		}
		slices.Sort(absent)
		absent = slices.Compact(absent)
		path := filepath.Join("testdata", "absent-"+strconv.Itoa(l.Feature)+".txt")
		if *update {
			must(t, os.WriteFile(path, []byte(strings.Join(absent, "")), 0o644))
		}
		expected, err := os.ReadFile(path)
		must(t, err)
		for _, line := range absent {
			if !slices.Contains(slices.Collect(strings.Lines(string(expected))), line) {
				t.Errorf("the release lacks %sGive its spelling in internal/jdk or, if the release never needs it, run with -update.", line)
			}
		}
	})
}

func (l library) declares(t *testing.T, class *classfile.Class, m jdk.Member) bool {
	if m.Name == "" || l.Release().Hides(m.Class, m.Name) {
		return true
	}
	for i := range class.Methods {
		declared := &class.Methods[i]
		polymorphic := m.Descriptor == "" && m.Class == "java/lang/invoke/MethodHandle"
		if declared.Name == m.Name && (declared.Descriptor == m.Descriptor || polymorphic) {
			return true
		}
	}
	for i := range class.Fields {
		if class.Fields[i].Name == m.Name && m.Descriptor == "" {
			return true
		}
	}
	return class.SuperName != "" && m.Name != classfile.ConstructorName && l.declares(t, l.class(t, class.SuperName), m)
}

// namesInSource returns the values of vm.KnownClass, KnownField and KnownMethod that are spelt with constants.
func namesInSource(t *testing.T) []jdk.Member {
	s := &source{t: t, files: token.NewFileSet(), packages: map[string]*types.Package{}}
	must(t, fs.WalkDir(os.DirFS("../.."), "internal", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() != "testdata" {
			_, err = s.Import("dewar/" + path)
		}
		return err
	}))
	if len(s.named) == 0 {
		t.Fatal("the source names nothing")
	}
	return s.named
}

// source checks the types of dewar's own packages, as far as that goes without any other.
type source struct {
	t        *testing.T
	files    *token.FileSet
	packages map[string]*types.Package
	named    []jdk.Member
}

func (s *source) Import(path string) (*types.Package, error) {
	folder, own := strings.CutPrefix(path, "dewar/")
	if !own {
		return nil, errors.ErrUnsupported
	}
	if s.packages[path] == nil {
		info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
		config := types.Config{Importer: s, FakeImportC: true, Error: func(error) {}}
		s.packages[path], _ = config.Check(path, s.files, s.parse(folder), info)
		for expression, typed := range info.Types {
			if literal, ok := expression.(*ast.CompositeLit); ok && strings.HasPrefix(typed.Type.String(), "dewar/internal/vm.Known") {
				s.note(literal, info, strings.HasSuffix(typed.Type.String(), "Class"))
			}
		}
	}
	return s.packages[path], nil
}

func (s *source) parse(folder string) (files []*ast.File) {
	paths, err := filepath.Glob(filepath.Join("../..", folder, "*.go"))
	must(s.t, err)
	for _, path := range paths {
		if !strings.HasSuffix(path, "_test.go") {
			file, err := parser.ParseFile(s.files, path, nil, parser.SkipObjectResolution)
			must(s.t, err)
			files = append(files, file)
		}
	}
	return files
}

func (s *source) note(literal *ast.CompositeLit, info *types.Info, isClass bool) {
	parts := map[string]string{}
	for _, element := range literal.Elts {
		pair := element.(*ast.KeyValueExpr)
		value := info.Types[pair.Value].Value
		if value == nil {
			return
		}
		parts[pair.Key.(*ast.Ident).Name] = constant.StringVal(value)
	}
	if isClass {
		s.named = append(s.named, jdk.Member{Class: parts["Name"]})
	} else {
		s.named = append(s.named, jdk.Member{Class: parts["Class"], Name: parts["Name"], Descriptor: parts["Descriptor"]})
	}
}
