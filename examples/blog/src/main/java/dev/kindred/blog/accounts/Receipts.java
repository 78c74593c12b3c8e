package dev.kindred.blog.accounts;

import dev.kindred.Kindred;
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
            Receipt receipt = em.find(Receipt.class, digest);
            if (receipt == null) {
                receipt = new Receipt(digest, change.apply(em));
                em.persist(receipt);
            }
            return receipt.location;
        });
    }
}
