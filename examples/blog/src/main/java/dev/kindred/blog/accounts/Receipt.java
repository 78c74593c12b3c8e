package dev.kindred.blog.accounts;

import dev.kindred.annotations.ExpiresAt;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.Duration;
import java.time.Instant;

/** Says that a form has been acted on, and where its sender was led. */
@Entity
public class Receipt {
    private static final Duration KEPT = Duration.ofMinutes(10);

    @Id
    String formDigest;

    String location;

    @ExpiresAt
    Instant until = Instant.now().plus(KEPT);

    protected Receipt() {}

    Receipt(String formDigest, String location) {
        this.formDigest = formDigest;
        this.location = location;
    }
}
