package sqlmappings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.junit.KindredTest;
import jakarta.persistence.CheckConstraint;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import org.hibernate.annotations.Filter;
import org.hibernate.annotations.FilterDef;
import org.hibernate.annotations.Formula;
import org.hibernate.annotations.ParamDef;
import org.hibernate.annotations.SoftDelete;
import org.junit.jupiter.api.Test;

// sample docs/sql-mappings.md: @Entity @SoftDelete

@Entity
class Sale {
    @Id
    @GeneratedValue
    Long id;

    @ManyToOne
    Shop shop;
}

@KindredTest({Shop.class, Sale.class})
class SqlMappingsTest {
    @Test
    void aRemovedShopComesBackWithItsSales(EntityManagerFactory factory, EntityManager em) {
        Sale sale = new Sale();
        sale.shop = new Shop();
        factory.runInTransaction(writer -> {
            writer.persist(sale.shop);
            writer.persist(sale);
        });
        factory.runInTransaction(writer -> writer.remove(writer.find(Shop.class, sale.shop.id)));
        assertThat(em.find(Shop.class, sale.shop.id)).isNull();

        factory.runInTransaction(writer ->
                writer.createNativeQuery("update Shop set deleted = false").executeUpdate());
        assertThat(em.find(Shop.class, sale.shop.id).sales).isEqualTo(1);
    }
}
