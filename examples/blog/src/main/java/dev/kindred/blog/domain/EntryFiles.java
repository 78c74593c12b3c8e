package dev.kindred.blog.domain;

import dev.kindred.Kindred;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.patterns.Blob;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.EntityNotFoundException;
import java.io.InputStream;
import java.util.List;

/** The covers and attachments of entries. */
public final class EntryFiles {
    private static final int MOST_ATTACHMENTS = 20;

    private final EntityManagerFactory factory;

    public EntryFiles(EntityManagerFactory factory) {
        this.factory = factory;
    }

    /** A stored file. Its content is read as it is sent, outside any transaction. */
    public record Download(String name, Blob.Content content) {}

    public List<Attachment> attachments(Entry entry) {
        return Kindred.transact(
                factory, em -> AttachmentKind.query(em).under(entry).list());
    }

    public void attach(EntityManager em, String author, long number, String name, Upload upload) {
        Entry entry = Publishing.own(em, author, number);
        if (entry.attachments.size() >= MOST_ATTACHMENTS) {
            throw new NotAllowedException("An entry may have " + MOST_ATTACHMENTS + " attachments. Remove one first.");
        }
        Attachment attachment = new Attachment(entry, name, upload.size());
        entry.attachments.add(attachment);
        em.persist(attachment);
        attachment.content(em).write(em.unwrap(Datastore.class), upload.type(), upload.source());
    }

    public void detach(String author, long number, long id) {
        Kindred.runInTransaction(
                factory, em -> Publishing.own(em, author, number).attachments.removeIf(each -> each.id() == id));
    }

    public Download cover(long number) {
        return Kindred.transact(
                factory, em -> download(em, "cover", Entries.find(em, number).cover()));
    }

    public Download attachment(long number, long id) {
        return Kindred.transact(
                factory,
                em -> AttachmentKind.key(EntryKind.key(Entries.BLOG, number), id)
                        .find(em)
                        .map(attachment -> download(em, attachment.name(), attachment.content(em)))
                        .orElseThrow(EntityNotFoundException::new));
    }

    private static Download download(EntityManager em, String name, Blob blob) {
        return new Download(name, blob.find(em.unwrap(Datastore.class)).orElseThrow(EntityNotFoundException::new));
    }

    public InputStream open(Download download) {
        return download.content().open(factory.unwrap(Datastore.class));
    }
}
