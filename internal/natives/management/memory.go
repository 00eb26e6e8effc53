package management

import (
	"slices"
	"sync"

	"dewar/internal/gc"
	"dewar/internal/object"
	"dewar/internal/vm"
	"dewar/internal/xlog"
)

const (
	poolClass        = "sun/management/MemoryPoolImpl"
	managerClass     = "sun/management/MemoryManagerImpl"
	poolInterface    = "java/lang/management/MemoryPoolMXBean"
	managerInterface = "java/lang/management/MemoryManagerMXBean"
	usageClass       = "java/lang/management/MemoryUsage"

	undefined = -1
)

// Monitoring tools know pools and collectors by these names, which are those of the same design in HotSpot.
var poolNames = [gc.PoolCount]string{"Eden Space", "Survivor Space", "Tenured Gen", "Metaspace", "CodeCache"}

// manager looks after the pools from first to last.
type manager struct {
	name        string
	first, last gc.Pool
}

const youngCollector, fullCollector, cycleCollector = 0, 1, 2

var managers = [...]manager{
	youngCollector: {"Copy", gc.Eden, gc.Survivor},
	fullCollector:  {"MarkSweepCompact", gc.Eden, gc.Old},
	cycleCollector: {"Incremental Cycles", gc.Old, gc.Old},
	{"Metaspace Manager", gc.Metadata, gc.Metadata},
	{"CodeCacheManager", gc.Code, gc.Code},
}

var (
	newUsage     = vm.KnownMethod{Class: usageClass, Name: "<init>", Descriptor: "(JJJJ)V"}
	newPool      = vm.KnownMethod{Class: poolClass, Name: "<init>", Descriptor: "(Ljava/lang/String;ZJJ)V"}
	newManager   = vm.KnownMethod{Class: managerClass, Name: "<init>", Descriptor: "(Ljava/lang/String;)V"}
	newCollector = vm.KnownMethod{Class: collectorClass, Name: "<init>", Descriptor: "(Ljava/lang/String;)V"}
	// plainCollector is for a run without the module jdk.management.
	plainCollector = vm.KnownMethod{Class: "sun/management/GarbageCollectorImpl", Name: "<init>", Descriptor: "(Ljava/lang/String;)V"}
	poolName       = vm.KnownField{Class: poolClass, Name: "name"}
	managerName    = vm.KnownField{Class: managerClass, Name: "name"}
)

// beans maps the name of a pool or a manager to the root that holds its one bean.
var beans sync.Map

func bean(t *vm.Thread, name string, constructor *vm.KnownMethod, args ...vm.Value) object.Handle {
	known, found := beans.Load(name)
	if !found {
		known, _ = beans.LoadOrStore(name, vm.NewRoot(constructor.New(t, append([]vm.Value{vm.Object(t.NewString(name))}, args...)...)))
	}
	return known.(object.Handle)
}

func poolBeans(t *vm.Thread, first, last gc.Pool) vm.Value {
	var pools []object.Handle
	for pool := first; pool <= last; pool++ {
		usage, collection := thresholdsOf(pool)
		pools = append(pools, bean(t, poolNames[pool], &newPool, vm.Bool(pool < gc.Metadata), usage, collection))
	}
	return newArray(t, poolInterface, pools)
}

func managerBean(t *vm.Thread, index int) object.Handle {
	constructor := &newManager
	if index <= cycleCollector {
		if constructor = &newCollector; t.FindClass(vm.BootLoader, collectorClass) == nil {
			constructor = &plainCollector
		}
	}
	return bean(t, managers[index].name, constructor)
}

// managerBeans returns those that look after any pool from first to last.
func managerBeans(t *vm.Thread, first, last gc.Pool) vm.Value {
	var found []object.Handle
	for i, m := range managers {
		if m.first <= last && first <= m.last {
			found = append(found, managerBean(t, i))
		}
	}
	return newArray(t, managerInterface, found)
}

func managerOf(t *vm.Thread, bean vm.Value) int {
	name := vm.GoString(managerName.Object(t, bean.Handle()))
	return slices.IndexFunc(managers[:], func(m manager) bool { return m.name == name })
}

// usageOf makes a MemoryUsage, which insists that its figures are in order.
func usageOf(t *vm.Thread, u gc.Usage) object.Handle { return usageSince(t, undefined, u) }

func usageSince(t *vm.Thread, initialBytes int64, u gc.Usage) object.Handle {
	committed := max(u.Committed, u.Used)
	return newUsage.New(t, vm.Long(initialBytes), vm.Value(u.Used), vm.Value(committed), vm.Value(max(u.Max, committed)))
}

func memoryNative(name string) vm.Native {
	switch name {
	case "getMemoryPools0":
		return func(t *vm.Thread, _ []vm.Value) vm.Value { return poolBeans(t, gc.Eden, gc.Code) }
	case "getMemoryManagers0":
		return func(t *vm.Thread, _ []vm.Value) vm.Value { return managerBeans(t, gc.Eden, gc.Code) }
	case "setVerboseGC":
		return func(_ *vm.Thread, args []vm.Value) vm.Value {
			vm.Options.Log.SetVerbose(xlog.GC, args[len(args)-1].Bool())
			return 0
		}
	case "getMemoryUsage0":
		initial, _ := FindFlag("InitialHeapSize")
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			if inHeap := args[1].Bool(); inHeap {
				now := gc.Usage{Used: vm.Heap.Used(), Committed: vm.Heap.Committed(), Max: vm.Heap.Max()}
				return vm.Object(usageSince(t, int64(initial.Value.(uint64)), now))
			}
			now := vm.Heap.Stats().Now
			a, b := now[gc.Metadata], now[gc.Code]
			return vm.Object(usageOf(t, gc.Usage{Used: a.Used + b.Used, Committed: a.Committed + b.Committed, Max: a.Max + b.Max}))
		}
	}
	return nil
}

func poolNative(name string) vm.Native {
	var get func(*vm.Thread, gc.Pool) vm.Value
	switch name {
	case "getUsage0":
		get = func(t *vm.Thread, pool gc.Pool) vm.Value { return vm.Object(usageOf(t, vm.Heap.Stats().Now[pool])) }
	case "getPeakUsage0":
		get = func(t *vm.Thread, pool gc.Pool) vm.Value { return vm.Object(usageOf(t, vm.Heap.Stats().Peak[pool])) }
	case "getCollectionUsage0":
		get = collectionUsage
	case "getMemoryManagers0":
		get = func(t *vm.Thread, pool gc.Pool) vm.Value { return managerBeans(t, pool, pool) }
	case "setUsageThreshold0", "setCollectionThreshold0", "setPoolUsageSensor", "setPoolCollectionSensor":
		return startNotifying // it reads them from the bean
	case "resetPeakUsage0":
		get = func(_ *vm.Thread, pool gc.Pool) vm.Value {
			vm.Heap.ResetPeak(pool)
			return 0
		}
	default:
		return nil
	}
	return func(t *vm.Thread, args []vm.Value) vm.Value {
		return get(t, gc.Pool(slices.Index(poolNames[:], vm.GoString(poolName.Object(t, args[0].Handle())))))
	}
}

// collectionUsage is a pool's size after it was last collected, or null if it never is.
func collectionUsage(t *vm.Thread, pool gc.Pool) vm.Value {
	if pool >= gc.Metadata {
		return 0
	}
	return vm.Object(usageOf(t, afterCollection(pool)))
}

func afterCollection(pool gc.Pool) gc.Usage {
	stats := vm.Heap.Stats()
	last := stats.Full.Last
	other := stats.Young.Last
	if pool == gc.Old {
		other = stats.Cycles.Last
	}
	if other.Start.After(last.Start) {
		last = other
	}
	usage := last.After[pool]
	usage.Max = stats.Now[pool].Max
	return usage
}
