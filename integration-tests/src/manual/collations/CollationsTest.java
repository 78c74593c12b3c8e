package collations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.Queries;
import dev.kindred.annotations.IgnoreCase;
import dev.kindred.junit.KindredTest;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.Table;
import jakarta.persistence.TypedQuery;
import org.junit.jupiter.api.Test;

// sample docs/collations.md: @Entity class Member

// sample docs/collations.md: @Table

@KindredTest({Member.class, Customer.class})
class CollationsTest {
    @Test
    void findsTextInAnyCase(EntityManagerFactory factory, EntityManager em) {
        Member member = new Member();
        member.email = "Jose@Example.com";
        member.name = "José";
        Customer customer = new Customer();
        customer.login = "Ada";
        factory.runInTransaction(writer -> {
            writer.persist(member);
            writer.persist(customer);
        });

        assertThat(em.createQuery("select name from Member where email = 'jose@example.com' and name = 'JOSÉ'")
                        .getSingleResult())
                .isEqualTo("José");
        TypedQuery<String> byLogin = em.createQuery("select login from Customer where lower(login) = 'ada'", String.class);
        assertThat(byLogin.getSingleResult()).isEqualTo("Ada");
        assertThat(Queries.explain(byLogin).indexes()).hasSize(1);
    }
}
