package sunda.maxcompute;

import com.aliyun.odps.Odps;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import sunda.spi.Catalog;
import sunda.spi.Table;

/** One project. Its schemas are the catalog's; a project without schemas is itself the only one. Nothing is cached. */
final class ProjectCatalog implements Catalog {
    private final Settings settings;
    private final HttpClients clients;

    ProjectCatalog(Settings settings, HttpClients clients) {
        this.settings = settings;
        this.clients = clients;
    }

    @Override
    public List<String> schemas() {
        if (!settings.hasSchemas) {
            return List.of(settings.project);
        }
        return list(
                "the schemas of " + settings.project,
                (odps, names) -> odps.schemas()
                        .iterator(settings.project)
                        .forEachRemaining(schema -> names.add(schema.getName())));
    }

    @Override
    public List<String> tables(String schema) {
        return list(
                "the tables of " + schema,
                (odps, names) -> odps.tables()
                        .iterator(settings.project, remoteSchema(schema), null, false)
                        .forEachRemaining(table -> names.add(table.getName())));
    }

    @Override
    public Optional<Table> table(String schema, String name) {
        if (!isName(schema) || !isName(name) || !settings.hasSchemas && !schema.equals(settings.project)) {
            return Optional.empty();
        }
        Settings table = settings.withTable(remoteSchema(schema), name);
        return Description.load(Service.forCurrentCall(table, clients))
                .map(description -> new RemoteTable(table, clients, description));
    }

    /** The SDK throws on others, or puts them in a path as they are. */
    private static boolean isName(String name) {
        return !name.isBlank() && name.equals(name.trim()) && !name.startsWith(".");
    }

    private String remoteSchema(String schema) {
        return settings.hasSchemas ? schema : null;
    }

    private List<String> list(String what, BiConsumer<Odps, List<String>> lister) {
        Service service = Service.forCurrentCall(settings, clients);
        return service.call("list " + what, () -> {
            List<String> names = new ArrayList<>();
            lister.accept(service.odps(), names);
            return names;
        });
    }
}
