package jni

import (
	"sync"
	"unsafe"

	"dewar/internal/jni/glue"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/vm"
)

// signatures holds each glue.Signature once. They name no class, so they outlive any.
type signatures struct {
	sync.Mutex
	known map[signatureKey]mem.Addr
}

type signatureKey struct {
	glue.Signature
	params string
}

func (j *Interface) methodID(m *vm.Method) vm.Value {
	key := signatureKey{glue.Signature{Mode: meta.CallStatic}, string(m.ArgKinds())}
	if !m.Flags.IsStatic() {
		key.Mode, key.params = meta.CallDirect, key.params[1:]
		if mode, offset, _ := m.Dispatch(); mode != meta.CallDirect && !m.Flags.IsPrivate() {
			key.Mode, key.Offset = mode, offset
		}
	}
	return vm.Value(j.signatures.intern(key))<<32 | vm.Value(m.ID())
}

func (s *signatures) intern(key signatureKey) mem.Addr {
	s.Lock()
	defer s.Unlock()
	if s.known == nil {
		s.known = make(map[signatureKey]mem.Addr)
	}
	if s.known[key] == 0 {
		at := mem.Meta.Allocate(int(unsafe.Sizeof(key.Signature)) + len(key.params)).Addr()
		signature := mem.At[glue.Signature](at)
		*signature = key.Signature
		copy(mem.Slice[byte](mem.Of(&signature.Params), len(key.params)), key.params)
		s.known[key] = at
	}
	return s.known[key]
}
