package dev.kindred.blog.domain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.Kindred;
import dev.kindred.Queries;
import dev.kindred.blog.web.BlogServer;
import dev.kindred.blog.web.Site;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.typed.KindQuery;
import jakarta.persistence.EntityManagerFactory;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A page costs the same at any depth. */
class DepthTest {
    /** Gives the blog this many entries, after one in a hundred more have been deleted. */
    private static void fill(EntityManagerFactory factory, int count) {
        Publishing publishing = new Publishing(factory);
        publishing.createBlog();
        for (int batch = 0; batch < count / 100; batch++) {
            Kindred.runInTransaction(factory, em -> {
                for (int i = 0; i <= 100; i++) {
                    Key key = Entries.NUMBERS.nextKey(em.unwrap(Datastore.class), "Entry");
                    Draft draft =
                            new Draft("Entry " + key.id(), "Some *words* to read. ".repeat(40), List.of("tag" + i % 7));
                    em.persist(new Entry(key, em.getReference(Blog.class, Entries.BLOG_NAME), "ada", draft));
                }
            });
            long number = batch * 101L + 50;
            factory.runInTransaction(em -> publishing.delete(em, "ada", number));
        }
    }

    @Test
    void noListReadsMuchMoreThanItShows() {
        try (EntityManagerFactory factory =
                Kindred.open(Backend.MEMORY.create().url(), Map.of("kindred.cache", "none"))) {
            fill(factory, 300);
            factory.unwrap(Datastore.class)
                    .put(dev.kindred.datastore.Entity.builder(Key.of("Account", "ada"))
                            .build());
            for (int i = 0; i < 60; i++) {
                int entry = 1 + i % 2;
                factory.runInTransaction(em -> new Comments(factory).add(em, "ada", entry, "A comment"));
            }
            factory.runInTransaction(em -> {
                Stream<KindQuery<?>> pages = Stream.of(1, 15, 30)
                        .map(page -> Entries.within(
                                em,
                                Entries.NUMBERS
                                        .pageFromEnd(em.unwrap(Datastore.class), page, 10)
                                        .orElseThrow()));
                Stream<KindQuery<?>> lists = Stream.of(
                        Entries.newest(em, EntryKind.TAGS.contains("tag3")),
                        Entries.newest(em, EntryKind.AUTHOR.eq("ada")),
                        Comments.newest(em, Entries.find(em, 1)));
                assertThat(Stream.concat(pages, lists)
                                .map(query -> Queries.explain(query.toQuery().setMaxResults(10))))
                        .allSatisfy(plan -> {
                            assertThat(plan.entitiesRead()).as("%s", plan).isBetween(10L, 12L);
                            assertThat(plan.indexEntriesRead()).as("%s", plan).isLessThan(20);
                        });
            });
        }
    }

    /** Prints the median times of pages over HTTP, with no cache. */
    @ParameterizedTest
    @EnumSource(names = {"FILE", "MYSQL"})
    @EnabledIfSystemProperty(named = "kindred.test.long", matches = "true")
    void measureAHundredThousandEntries(Backend backend) throws IOException {
        try (TestStore store = backend.create();
                EntityManagerFactory factory = Kindred.open(store.url(), Map.of("kindred.cache", "none"));
                BlogServer server = new BlogServer(
                        factory,
                        new Site("Blog", null, true, Set.of()),
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            fill(factory, 100_000);
            List<String> paths = List.of("/", "/?page=5000", "/?page=10000", "/?tag=tag3");
            Map<String, List<Double>> millis = new TreeMap<>();
            for (int round = -1_000; round < 500; round++) {
                for (String path : paths) {
                    long start = System.nanoTime();
                    String page = read(server.uri().resolve(path));
                    if (round >= 0) {
                        millis.computeIfAbsent(path, unused -> new ArrayList<>())
                                .add((System.nanoTime() - start) / 1e6);
                    }
                    assertThat(page.split("class=\"summary\"", -1)).hasSize(11);
                }
            }
            millis.forEach((path, all) -> System.out.printf(
                    "%s %s: %.1f ms%n",
                    backend, path, all.stream().sorted().toList().get(all.size() / 2)));
        }
    }

    private static String read(URI page) throws IOException {
        try (InputStream in = page.toURL().openStream()) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
