// Package classes is what the warm cache knows of class files: their bytes, and the checks that they have passed.
package classes

import (
	"sync"

	"dewar/internal/warm/store"
)

// Records reads and writes that knowledge.
type Records struct {
	cache *store.Store
	// A topic joins the cache's report when it is first used.
	fileTopics    func() [2]*store.Topic // by scope
	verifiedTopic func() *store.Topic
}

// In returns the records of a cache. With a nil cache, every file is read and checked afresh.
func In(cache *store.Store) *Records {
	return &Records{
		cache: cache,
		fileTopics: sync.OnceValue(func() [2]*store.Topic {
			return [...]*store.Topic{store.Program: cache.Topic("inflated classes"), store.Shared: cache.Topic("classes of the JDK")}
		}),
		verifiedTopic: sync.OnceValue(func() *store.Topic { return cache.Topic("verified classes") }),
	}
}
