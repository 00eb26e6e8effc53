// releases: 17 21 25
import java.lang.module.*;
import java.util.*;

/** The VM refuses modules that the class library leaves to it to check. */
public class Layers {
    static void define(ClassLoader loader, String name, String... packages) {
        ModuleReference module = new ModuleReference(ModuleDescriptor.newModule(name).packages(Set.of(packages)).build(), null) {
            @Override public ModuleReader open() { throw new UnsupportedOperationException(); }
        };
        ModuleFinder finder = new ModuleFinder() {
            public Optional<ModuleReference> find(String wanted) { return Optional.of(module).filter(m -> wanted.equals(name)); }

            public Set<ModuleReference> findAll() { return Set.of(module); }
        };
        ModuleLayer boot = ModuleLayer.boot();
        String outcome = "defined";
        try {
            boot.defineModules(boot.configuration().resolve(finder, ModuleFinder.of(), Set.of(name)), unused -> loader);
        } catch (LayerInstantiationException e) {
            outcome = "refused";
        }
        System.out.println(name + " " + List.of(packages) + " " + outcome);
    }

    public static void main(String[] args) {
        ClassLoader loader = new ClassLoader() {};
        define(loader, "first", "one");
        define(loader, "first", "two");
        define(loader, "second", "one");
        define(loader, "second", "two");
        define(new ClassLoader() {}, "first", "one");
        define(loader, "java.base");
        for (String name : List.of("java", "java.extra", "javax")) define(loader, "holder", name);
        System.out.println(ModuleLayer.boot().parents().equals(List.of(ModuleLayer.empty())));
    }
}
