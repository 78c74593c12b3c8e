package types;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.annotations.Indexed;
import dev.kindred.junit.KindredTest;
import jakarta.persistence.DiscriminatorValue;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import java.io.Serializable;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Objects;
import org.hibernate.annotations.CompositeType;
import org.hibernate.annotations.Type;
import org.hibernate.metamodel.spi.ValueAccess;
import org.hibernate.type.descriptor.WrapperOptions;
import org.hibernate.usertype.CompositeUserType;
import org.hibernate.usertype.UserType;
import org.junit.jupiter.api.Test;

// sample docs/custom-types.md: @Entity class Invoice

// sample docs/custom-types.md: @Embeddable class Payment

// sample docs/custom-types.md: @Entity class Shirt

record Iban(String text) {}

record Money(long cents, String currency) implements Serializable {}

class IbanType implements UserType<Iban> {
    public int getSqlType() { return Types.VARCHAR; }

    public Class<Iban> returnedClass() { return Iban.class; }

    public Iban deepCopy(Iban value) { return value; }

    public boolean isMutable() { return false; }

    public Iban nullSafeGet(ResultSet row, int position, WrapperOptions options) throws SQLException {
        return new Iban(row.getString(position));
    }

    public void nullSafeSet(PreparedStatement statement, Iban value, int position, WrapperOptions options)
            throws SQLException {
        statement.setString(position, value.text());
    }
}

class MoneyType implements CompositeUserType<Money> {
    static class Columns {
        long cents;
        String currency;
    }

    public Object getPropertyValue(Money money, int property) { return property == 0 ? money.cents() : money.currency(); }

    public Money instantiate(ValueAccess values) {
        return new Money(values.getValue(0, Long.class), values.getValue(1, String.class));
    }

    public Class<?> embeddable() { return Columns.class; }

    public Class<Money> returnedClass() { return Money.class; }

    public boolean equals(Money a, Money b) { return Objects.equals(a, b); }

    public int hashCode(Money money) { return money.hashCode(); }

    public Money deepCopy(Money money) { return money; }

    public boolean isMutable() { return false; }

    public Serializable disassemble(Money money) { return money; }

    public Money assemble(Serializable cached, Object owner) { return (Money) cached; }

    public Money replace(Money detached, Money managed, Object owner) { return detached; }
}

@KindredTest({Invoice.class, Sale.class, Payment.class, Card.class, Shirt.class})
class TypesTest {
    @Test
    void storesAndFindsEach(EntityManagerFactory factory, EntityManager em) {
        Invoice invoice = new Invoice();
        invoice.account = new Iban("DE02");
        invoice.total = new Money(5, "EUR");
        Sale sale = new Sale();
        Card card = new Card();
        card.digits = 1234;
        sale.payment = card;
        Shirt shirt = new Shirt();
        shirt.tags = List.of("red", "long");
        factory.runInTransaction(writer -> List.of(invoice, sale, shirt).forEach(writer::persist));

        assertThat(em.createQuery("select i.account from Invoice i where i.total.currency = 'EUR'").getSingleResult())
                .isEqualTo(invoice.account);
        assertThat(em.createQuery("select treat(s.payment as Card).digits from Sale s where type(s.payment) = Card")
                        .getSingleResult())
                .isEqualTo(1234);
        assertThat(em.createQuery("select s.id from Shirt s where :tag in s.tags")
                        .setParameter("tag", "red")
                        .getSingleResult())
                .isEqualTo(shirt.id);
    }
}
