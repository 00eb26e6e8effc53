package vm

import "sync/atomic"

// poolEntries holds what a constant pool's entries have resolved to. Most never are, so its pages are made as needed.
type poolEntries []atomic.Pointer[poolPage]

const entriesPerPage = 8

type poolPage [entriesPerPage]atomic.Pointer[constant]

func newPoolEntries(count int) poolEntries { return make(poolEntries, count/entriesPerPage+1) }

// at returns nil for an entry that is not resolved.
func (p poolEntries) at(index int) *constant {
	if page := p[index/entriesPerPage].Load(); page != nil {
		return page[index%entriesPerPage].Load()
	}
	return nil
}

// settle sets an entry unless it is set, and reports whether it did.
func (p poolEntries) settle(index int, entry *constant) bool {
	page := &p[index/entriesPerPage]
	if page.Load() == nil {
		page.CompareAndSwap(nil, new(poolPage))
	}
	return page.Load()[index%entriesPerPage].CompareAndSwap(nil, entry)
}
