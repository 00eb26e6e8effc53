package options

import (
	"errors"
	"path/filepath"
	"strconv"
	"strings"
)

// moduleOptions gives the property through which each module option reaches the class library.
// An option that may be repeated has a property that ends in a dot, and is numbered from 0.
var moduleOptions = []struct{ option, property string }{
	{"--module-path", "jdk.module.path"},
	{"--upgrade-module-path", "jdk.module.upgrade.path"},
	{"--limit-modules", "jdk.module.limitmods"},
	{"--illegal-native-access", "jdk.module.illegal.native.access"},
	{"--add-modules", "jdk.module.addmods."},
	{"--add-reads", "jdk.module.addreads."},
	{"--add-exports", "jdk.module.addexports."},
	{"--add-opens", "jdk.module.addopens."},
	{"--patch-module", "jdk.module.patch."},
	{"--enable-native-access", "jdk.module.enable.native.access."},
}

// IsModuleOption reports whether the name is that of a module option, such as "--add-opens".
func IsModuleOption(name string) bool { return moduleProperty(name) != "" }

func moduleProperty(option string) string {
	for _, m := range moduleOptions {
		if m.option == option {
			return m.property
		}
	}
	return ""
}

// isReserved reports whether only a module option may set the property.
func isReserved(key string) bool {
	for _, m := range moduleOptions {
		if rest, ok := strings.CutPrefix(key, strings.TrimSuffix(m.property, ".")); ok && (rest == "" || rest[0] == '.') {
			return true
		}
	}
	return false
}

func (o *Options) setModuleOption(option, value string) error {
	if option == "--patch-module" {
		module, paths, ok := strings.Cut(value, "=")
		if !ok {
			return errors.New("Missing '=' after module name")
		}
		o.PatchModules = append(o.PatchModules, ModulePatch{module, filepath.SplitList(paths)})
	}
	o.setModuleProperty(option, value)
	return nil
}

func (o *Options) setModuleProperty(option, value string) {
	key := moduleProperty(option)
	if strings.HasSuffix(key, ".") {
		earlier := 0
		for _, p := range o.Properties {
			if strings.HasPrefix(p.Key, key) {
				earlier++
			}
		}
		key += strconv.Itoa(earlier)
	}
	o.SetProperty(key, value)
}
