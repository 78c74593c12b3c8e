package dev.kindred.blog.accounts;

import dev.kindred.Kindred;
import jakarta.persistence.CacheRetrieveMode;
import jakarta.persistence.CacheStoreMode;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.util.function.Function;

/**
 * Acts once on a form that arrives twice, as after a double click. The receipt is committed with the change, so this
 * holds even if the two arrive at once, in different processes: one of them conflicts, runs again and finds the receipt.
 */
public record Receipts(EntityManagerFactory factory) {
    /** Returns the location that the change gives, or that it gave the first time. */
    public String once(String form, Function<EntityManager, String> change) {
        String digest = Secrets.digest(form);
        return Kindred.transact(factory, em -> {
            // The cache could show the other click's change, while the snapshot still lacks its receipt.
            em.setCacheRetrieveMode(CacheRetrieveMode.BYPASS);
            em.setCacheStoreMode(CacheStoreMode.BYPASS);
            Receipt receipt = em.find(Receipt.class, digest);
            if (receipt == null) {
                receipt = new Receipt(digest, change.apply(em));
                em.persist(receipt);
            }
            return receipt.location;
        });
    }
}
