package dev.kindred.spring.library;

import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.resilience.annotation.Retryable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
public class Binder {
    private final Books books;

    Binder(Books books) {
        this.books = books;
    }

    @Retryable(includes = OptimisticLockingFailureException.class, maxRetries = 50, delay = 5, jitter = 5)
    @Transactional
    public void addPage(long id) {
        books.findById(id).orElseThrow().pageCount++;
    }
}
