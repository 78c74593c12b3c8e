package dev.kindred.benchmarks.reports;

import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** The data of the reports. SQL has an index on each foreign key; Kindred runs with its defaults. */
@SuppressWarnings({"NullAway.Init", "UnusedVariable"}) // the providers fill and read the fields
final class Sales {
    private static final List<String> WORDS = List.of(
            "paid", "late", "by", "courier", "gift", "wrapped", "call", "first", "side", "door", "fragile", "repeat");
    private static final List<String> STATUSES = List.of("PAID", "PAID", "PAID", "SENT", "OPEN", "VOID");
    private static final int BATCH = 500;

    private Sales() {}

    @Entity(name = "Client")
    static class Client {
        @Id
        long id;

        String name;
        String email;
        String country;

        @OneToMany(mappedBy = "client")
        List<Invoice> invoices = new ArrayList<>();
    }

    @Entity(name = "Article")
    static class Article {
        @Id
        long id;

        String name;
        String category;
    }

    @Entity(name = "Campaign")
    static class Campaign {
        @Id
        long id;

        boolean running;

        @ManyToMany
        Set<Client> clients = new HashSet<>();
    }

    @Entity(name = "Invoice")
    static class Invoice {
        @Id
        long id;

        String status;
        String remark;
        LocalDate issued;

        @Column(precision = 12, scale = 2)
        BigDecimal total;

        @ManyToOne(fetch = FetchType.LAZY)
        Client client;

        @OneToMany(mappedBy = "invoice", cascade = CascadeType.ALL, orphanRemoval = true)
        List<Item> items = new ArrayList<>();
    }

    @Entity(name = "Item")
    static class Item {
        @Id
        long id;

        int quantity;

        @Column(precision = 12, scale = 2)
        BigDecimal price;

        @ManyToOne(fetch = FetchType.LAZY)
        Invoice invoice;

        @ManyToOne(fetch = FetchType.LAZY)
        Article article;
    }

    /** For each client there are about 13 further entities. */
    static void fill(EntityManagerFactory factory, int clients) {
        Random random = new Random(1);
        int articles = clients / 10;
        persist(factory, articles, (em, id) -> {
            Article article = new Article();
            article.id = id;
            article.name = "article " + id;
            article.category = "category " + random.nextInt(25);
            return article;
        });
        persist(factory, clients, (em, id) -> {
            Client client = new Client();
            client.id = id;
            client.name = "client " + id;
            client.email = "client" + id + "@mail" + random.nextInt(50) + ".example";
            client.country = "country " + random.nextInt(30);
            return client;
        });
        persist(factory, clients / 100, (em, id) -> {
            Campaign campaign = new Campaign();
            campaign.id = id;
            campaign.running = random.nextBoolean();
            random.longs(100, 1, clients + 1L)
                    .forEach(client -> campaign.clients.add(em.getReference(Client.class, client)));
            return campaign;
        });
        persist(factory, 3 * clients, (em, id) -> {
            Invoice invoice = new Invoice();
            invoice.id = id;
            invoice.status = STATUSES.get(random.nextInt(STATUSES.size()));
            invoice.remark =
                    random.ints(8, 0, WORDS.size()).mapToObj(WORDS::get).collect(Collectors.joining(" "));
            invoice.issued = LocalDate.of(2023, 1, 1).plusDays(random.nextInt(1_000));
            invoice.total = BigDecimal.valueOf(random.nextInt(100_000), 2);
            invoice.client = em.getReference(Client.class, 1L + random.nextInt(clients));
            for (int i = 0; i < 3 + (id % 3) / 2; i++) {
                Item item = new Item();
                item.id = 4 * id + i;
                item.quantity = 1 + random.nextInt(9);
                item.price = BigDecimal.valueOf(random.nextInt(10_000), 2);
                item.invoice = invoice;
                item.article = em.getReference(Article.class, 1L + random.nextInt(articles));
                invoice.items.add(item);
            }
            return invoice;
        });
    }

    private static void persist(EntityManagerFactory factory, int count, BiFunction<EntityManager, Long, Object> make) {
        for (long start = 1; start <= count; start += BATCH) {
            LongStream ids = LongStream.rangeClosed(start, Math.min(count, start + BATCH - 1));
            factory.runInTransaction(em -> ids.forEach(id -> em.persist(make.apply(em, id))));
        }
    }
}
