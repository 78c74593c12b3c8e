package dev.kindred.datastore;

/** Fills kinds that nobody else uses meanwhile, from data that is consistent as a whole. Its transactions store entities just as given: an owner or a target may come later, and no revision is kept. Unique values hold. Until it is closed, queries on those kinds may miss entities, while reads by key find them. */
public interface BulkWriter extends AutoCloseable {
    Transaction begin();
    /** Finishes the indexes. After a crash, opening the store does. */
    @Override
    void close();
}
