package facts

import (
	"dewar/internal/classfile"
	"dewar/internal/meta"
	"dewar/internal/vm"
)

// mostSubtypes bounds the search for a unique target. So wide a hierarchy would soon break the assumption anyway.
const mostSubtypes = 500

// Select returns the method that a call of resolved runs on an instance of exactly c, or nil if the call throws.
func Select(c *vm.Class, resolved *vm.Method) *vm.Method {
	if m := c.Select(resolved); m != nil && !m.Flags.IsAbstract() {
		return m
	}
	return nil
}

// UniqueTarget returns the one method that a call of resolved runs on all instances of bound that can exist now, or nil.
func UniqueTarget(bound *vm.Class, resolved *vm.Method) *vm.Method {
	// Array classes are not among any class's subtypes, and none of them overrides anything.
	if bound.IsArray() {
		return Select(bound, resolved)
	}
	if vm.PrimitiveArrayClass(classfile.Int).IsSubtypeOf(bound) {
		return nil
	}
	s := search{resolved: resolved}
	if !s.agrees(bound) {
		return nil
	}
	return s.target
}

type search struct {
	resolved, target *vm.Method
	visited          int
}

func (s *search) agrees(c *vm.Class) bool {
	if s.visited++; s.visited > mostSubtypes {
		return false
	}
	if isInstantiable(c) {
		m := Select(c, s.resolved)
		if m == nil || s.target != nil && m != s.target {
			return false
		}
		s.target = m
	}
	for _, sub := range c.Subtypes() {
		if !s.agrees(sub) {
			return false
		}
	}
	return true
}

func isInstantiable(c *vm.Class) bool { return c.Meta.Flags&meta.Abstract == 0 }
