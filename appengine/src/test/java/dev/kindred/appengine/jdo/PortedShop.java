package dev.kindred.appengine.jdo;

import dev.kindred.annotations.Unowned;
import jakarta.persistence.CascadeType;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.OneToOne;
import jakarta.persistence.OrderColumn;
import java.util.List;

/** The shop's classes, ported. */
final class PortedShop {
    static final Class<?>[] CLASSES = {Shop.class, PortedZoo.Permit.class, Offer.class, Bargain.class};

    @Entity(name = "Shop")
    static class Shop {
        @Id
        String name;

        @OneToOne(cascade = CascadeType.ALL)
        PortedZoo.Permit permit;

        @OneToOne
        @Unowned
        PortedZoo.Permit displayed;

        @ElementCollection
        @OrderColumn
        List<Offer> offers;

        Offer best;
    }

    /** It does not say whether the plugin owned what is displayed. */
    @Entity(name = "Shop")
    static class VagueShop {
        @Id
        String name;

        @OneToOne(cascade = CascadeType.ALL)
        PortedZoo.Permit permit;

        @OneToOne
        PortedZoo.Permit displayed;
    }

    @Embeddable
    static class Offer {
        String article;
    }

    @Embeddable
    static class Bargain extends Offer {
        int percent;
    }

    private PortedShop() {}
}
