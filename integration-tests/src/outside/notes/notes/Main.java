package notes;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;

/** Stores two notes in each of the given stores, and prints the one that a query finds. */
public class Main {
    public static void main(String[] urls) {
        for (String url : urls) {
            try (Datastore datastore = Datastore.open(url)) {
                datastore.put(Entity.builder(Key.of("Note", "tea")).set("done", true).build());
                datastore.put(Entity.builder(Key.of("Note", "jam")).set("done", false).build());
                Query open = Query.kind("Note").where(Filter.eq("done", false));
                for (Entity note : datastore.page(open, 10, null).items()) {
                    System.out.println(url + " lacks " + note.key().name());
                }
            }
        }
    }
}
