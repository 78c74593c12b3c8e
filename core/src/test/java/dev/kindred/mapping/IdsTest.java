package dev.kindred.mapping;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.testing.Scenario;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MapsId;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OneToOne;
import jakarta.persistence.OrderBy;
import jakarta.persistence.PersistenceException;
import jakarta.persistence.SequenceGenerator;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.hibernate.Session;
import org.hibernate.annotations.NaturalId;
import org.hibernate.exception.ConstraintViolationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every form of id behaves as on Hibernate with H2. */
class IdsTest {
    @Entity(name = "Counted")
    static class Counted {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Integer id;
    }

    @Entity(name = "Sequenced")
    static class Sequenced {
        @Id
        @GeneratedValue(generator = "from1000")
        @SequenceGenerator(name = "from1000", initialValue = 1000)
        long id;
    }

    @Entity(name = "Tabled")
    static class Tabled {
        @Id
        @GeneratedValue(strategy = GenerationType.TABLE)
        Short id;
    }

    @Entity(name = "Unique")
    static class Unique {
        @Id
        @GeneratedValue
        UUID id;

        @NaturalId
        String code;
    }

    @Test
    void generatedIds() {
        Scenario.agree(Backend.MEMORY, List.of(Counted.class, Sequenced.class, Tabled.class, Unique.class), s -> {
            Unique unique = new Unique();
            unique.code = "u";
            s.step(em -> {
                for (int i = 0; i < 2; i++) {
                    List<Object> entities = List.of(new Counted(), new Sequenced(), new Tabled());
                    entities.forEach(em::persist);
                    entities.forEach(
                            entity -> s.see(s.factory().getPersistenceUnitUtil().getIdentifier(entity)));
                }
                em.persist(unique);
            });
            s.step(em -> s.see(
                    em.find(Counted.class, 2).id,
                    em.find(Sequenced.class, 1001L).id,
                    em.find(Unique.class, unique.id).code));
            s.step(em -> s.see(
                    em.unwrap(Session.class)
                            .bySimpleNaturalId(Unique.class)
                            .load("u")
                            .id
                            .equals(unique.id),
                    em.unwrap(Session.class).bySimpleNaturalId(Unique.class).load("v")));
            s.fails(ConstraintViolationException.class, em -> {
                Unique twin = new Unique();
                twin.code = "u";
                em.persist(twin);
            });
        });
    }

    @Entity(name = "Invoice")
    static class Invoice {
        @Id
        String number;

        @OneToMany(mappedBy = "invoice", cascade = CascadeType.ALL, orphanRemoval = true)
        @OrderBy
        List<Line> lines = new ArrayList<>();

        @OneToOne(mappedBy = "invoice", cascade = CascadeType.ALL)
        Receipt receipt;

        @OneToMany(mappedBy = "invoice")
        Set<Approval> approvals = new HashSet<>();
    }

    @Embeddable
    record LineId(String invoiceNumber, int position) {}

    @Entity(name = "Line")
    static class Line {
        @EmbeddedId
        LineId id;

        @MapsId("invoiceNumber")
        @ManyToOne
        Invoice invoice;
    }

    @Entity(name = "Receipt")
    static class Receipt {
        @Id
        String number;

        @MapsId
        @OneToOne
        Invoice invoice;
    }

    @Entity(name = "Clerk")
    @IdClass(ClerkId.class)
    static class Clerk {
        @Id
        String office;

        @Id
        LocalDate hired;

        @OneToMany(mappedBy = "clerk")
        Set<Approval> approvals = new HashSet<>();
    }

    record ClerkId(String office, LocalDate hired) {}

    @Entity(name = "Approval")
    @IdClass(ApprovalId.class)
    static class Approval {
        @Id
        @ManyToOne
        Invoice invoice;

        @Id
        @ManyToOne
        Clerk clerk;

        String note;
    }

    @SuppressWarnings("UnusedVariable") // read by the provider
    static final class ApprovalId {
        String invoice;
        ClerkId clerk;

        @Override
        public boolean equals(Object other) {
            return other instanceof ApprovalId id && invoice.equals(id.invoice) && clerk.equals(id.clerk);
        }

        @Override
        public int hashCode() {
            return invoice.hashCode();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"A-1", "", "a|b\\", "\0"})
    void compositeAndDerivedIds(String number) {
        ClerkId clerkId = new ClerkId("north|1", LocalDate.of(2020, 1, 2));
        Scenario.agree(
                Backend.MEMORY, List.of(Invoice.class, Line.class, Receipt.class, Clerk.class, Approval.class), s -> {
                    s.step(em -> {
                        Invoice invoice = new Invoice();
                        invoice.number = number;
                        for (int position : List.of(10, 9, 0)) {
                            Line line = new Line();
                            line.id = new LineId(number, position);
                            line.invoice = invoice;
                            invoice.lines.add(line);
                        }
                        invoice.receipt = new Receipt();
                        invoice.receipt.invoice = invoice;
                        em.persist(invoice);
                        Clerk clerk = new Clerk();
                        clerk.office = clerkId.office();
                        clerk.hired = clerkId.hired();
                        em.persist(clerk);
                        Approval approval = new Approval();
                        approval.invoice = invoice;
                        approval.clerk = clerk;
                        approval.note = "fine";
                        em.persist(approval);
                    });
                    s.step(em -> {
                        Invoice invoice = em.find(Invoice.class, number);
                        s.see(
                                invoice.lines.stream().map(line -> line.id).toList(),
                                invoice.receipt.number,
                                invoice.approvals.size());
                    });
                    s.step(em -> s.see(
                            em.find(Line.class, new LineId(number, 9)).invoice.number,
                            em.find(Receipt.class, number).invoice.number));
                    s.step(em -> s.see(em.find(Clerk.class, clerkId).approvals.stream()
                            .map(approval -> approval.invoice.number)
                            .toList()));
                    s.fails(PersistenceException.class, em -> em.remove(em.find(Invoice.class, number)));
                    s.step(em -> {
                        ApprovalId id = new ApprovalId();
                        id.invoice = number;
                        id.clerk = clerkId;
                        Approval approval = em.find(Approval.class, id);
                        s.see(approval.note, approval.clerk.hired);
                        em.remove(approval);
                        em.remove(approval.invoice);
                    });
                    s.step(em -> s.see(em.find(Line.class, new LineId(number, 9)), em.find(Receipt.class, number)));
                });
    }
}
