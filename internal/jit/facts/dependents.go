package facts

import (
	"slices"

	"dewar/internal/code"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/vm"
)

// Dependents finds code by the facts that can fail. Its user provides the lock.
//
// Code stays listed until it is Invalid, so each of several threads that race to make a change hears what that breaks.
type Dependents struct {
	byBound map[meta.ClassID][]targetUsers
	sites   []siteUsers
}

type targetUsers struct {
	Target
	users []*code.Installed
}

type siteUsers struct {
	site    object.Handle // weak
	changes int           // that broke code
	users   []*code.Installed
}

// mostSiteChanges is how often a call site may break code before its target no longer counts as a constant.
const mostSiteChanges = 4

// Add lists code whose record Holds. No object may move meanwhile.
func (d *Dependents) Add(c *code.Installed, r *Record) {
	if d.byBound == nil {
		d.byBound = map[meta.ClassID][]targetUsers{}
	}
	for _, t := range r.UniqueTargets {
		list := d.byBound[t.Class]
		if i := slices.IndexFunc(list, func(u targetUsers) bool { return u.Target == t }); i >= 0 {
			list[i].users = append(list[i].users, c)
		} else {
			d.byBound[t.Class] = append(list, targetUsers{t, []*code.Installed{c}})
		}
	}
	for _, s := range r.CallSites {
		site := r.Handle(s.Site)
		if u := d.find(site.Ref()); u != nil {
			u.users = append(u.users, c)
		} else {
			d.sites = append(d.sites, siteUsers{site: vm.Heap.NewWeak(site.Ref()), users: []*code.Installed{c}})
		}
	}
}

// Prune forgets the code that is Invalid, and so the classes and call sites that no code relies on.
// No object may move meanwhile.
func (d *Dependents) Prune() {
	for bound, list := range d.byBound {
		for i := range list {
			list[i].users = slices.DeleteFunc(list[i].users, (*code.Installed).Invalid)
		}
		if d.byBound[bound] = slices.DeleteFunc(list, func(u targetUsers) bool { return len(u.users) == 0 }); len(d.byBound[bound]) == 0 {
			delete(d.byBound, bound)
		}
	}
	for i := range d.sites {
		d.sites[i].users = slices.DeleteFunc(d.sites[i].users, (*code.Installed).Invalid)
	}
	d.sites = slices.DeleteFunc(d.sites, func(u siteUsers) bool {
		gone := u.site.IsNull()
		if gone {
			vm.Heap.Free(u.site)
		}
		return gone
	})
}

// BrokenByClass returns the code that must not see an instance of a newly linked class.
func (d *Dependents) BrokenByClass(c *vm.Class) (broken []*code.Installed) {
	if len(d.byBound) == 0 || !isInstantiable(c) {
		return nil
	}
	for super := range c.Supertypes {
		list := d.byBound[super.ID()]
		for i := range list {
			if u := &list[i]; len(u.users) != 0 && Select(c, vm.MethodByID(u.Resolved)) != vm.MethodByID(u.Selected) {
				u.users = slices.DeleteFunc(u.users, (*code.Installed).Invalid)
				broken = append(broken, u.users...)
			}
		}
	}
	return broken
}

// BrokenByCallSite returns the code that has folded the target of a call site.
func (d *Dependents) BrokenByCallSite(site object.Ref) []*code.Installed {
	u := d.find(site)
	if u == nil {
		return nil
	}
	if u.users = slices.DeleteFunc(u.users, (*code.Installed).Invalid); len(u.users) != 0 {
		u.changes++
	}
	return slices.Clone(u.users)
}

// IsRestless reports whether a call site changes too often to be worth relying on.
func (d *Dependents) IsRestless(site object.Ref) bool {
	u := d.find(site)
	return u != nil && u.changes >= mostSiteChanges
}

// find searches in line, since objects move and asking for an identity hash would change the program's own.
func (d *Dependents) find(site object.Ref) *siteUsers {
	for i := range d.sites {
		if d.sites[i].site.Ref() == site {
			return &d.sites[i]
		}
	}
	return nil
}
