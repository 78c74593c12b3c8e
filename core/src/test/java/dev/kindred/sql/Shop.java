package dev.kindred.sql;

import dev.kindred.Kindred;
import jakarta.persistence.Column;
import jakarta.persistence.ColumnResult;
import jakarta.persistence.ConstructorResult;
import jakarta.persistence.DiscriminatorColumn;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.EntityResult;
import jakarta.persistence.FieldResult;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.NamedNativeQuery;
import jakarta.persistence.SecondaryTable;
import jakarta.persistence.SequenceGenerator;
import jakarta.persistence.SqlResultSetMapping;
import jakarta.persistence.Table;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A model with the kinds of table and id that SQL writes in ways of their own. */
public final class Shop {
    static final List<Class<?>> CLASSES = List.of(Customer.class, Item.class, Bundle.class, Coupon.class);

    private Shop() {}

    static EntityManagerFactory open(Map<String, ?> settings) {
        return Kindred.open("kindred:mem:" + UUID.randomUUID(), settings, CLASSES.toArray(Class<?>[]::new));
    }

    /** What a constructor result builds. */
    public record Spending(String name, Long total) {}

    @Entity(name = "Customer")
    @Table(name = "customers")
    @SecondaryTable(name = "customer_notes")
    @NamedNativeQuery(
            name = "named",
            query = "select c.*, n.note from customers c left join customer_notes n on n.id = c.id where name = :name",
            resultClass = Customer.class)
    @NamedNativeQuery(
            name = "spending",
            query = "select name, sum(credit) total from customers group by name order by name",
            resultSetMapping = "spending")
    @SqlResultSetMapping(
            name = "spending",
            classes =
                    @ConstructorResult(
                            targetClass = Spending.class,
                            columns = {@ColumnResult(name = "name"), @ColumnResult(name = "total", type = Long.class)}))
    public static class Customer {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;

        @Column(unique = true, length = 10)
        String name;

        @org.hibernate.annotations.ColumnDefault("5")
        int credit;

        LocalDateTime joined;

        @Column(table = "customer_notes")
        String note;
    }

    @Entity(name = "Item")
    @Inheritance(strategy = InheritanceType.JOINED)
    @DiscriminatorColumn
    public static class Item {
        @Id
        @GeneratedValue
        @SequenceGenerator(sequenceName = "item_ids", allocationSize = 1)
        Long id;

        String label;
    }

    @Entity(name = "Bundle")
    public static class Bundle extends Item {
        @Column(nullable = false)
        Integer pieces;
    }

    @Entity(name = "Coupon")
    @SqlResultSetMapping(
            name = "coupon",
            entities =
                    @EntityResult(
                            entityClass = Coupon.class,
                            fields = {
                                @FieldResult(name = "code", column = "c"),
                                @FieldResult(name = "customer", column = "who")
                            }),
            columns = @ColumnResult(name = "size", type = Integer.class))
    public static class Coupon {
        @Id
        String code;

        @ManyToOne
        @JoinColumn(name = "customer_name", referencedColumnName = "name")
        Customer customer;
    }
}
