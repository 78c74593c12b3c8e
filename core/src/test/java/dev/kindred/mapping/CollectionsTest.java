package dev.kindred.mapping;

import static java.util.stream.Collectors.joining;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.testing.Scenario;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.JoinTable;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MapKey;
import jakarta.persistence.MapKeyColumn;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OrderBy;
import jakarta.persistence.OrderColumn;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.hibernate.annotations.SortNatural;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every sort of collection behaves as on Hibernate with H2. */
class CollectionsTest {
    private static final List<Class<?>> CLASSES =
            List.of(Club.class, Member.class, Trophy.class, Locker.class, Guest.class);

    @Embeddable
    record Meeting(String place, Integer hour) {}

    @Embeddable
    static class Contact {
        String city;

        @ElementCollection
        @OrderColumn
        List<String> phones = new ArrayList<>();

        @ManyToOne
        Member secretary;
    }

    @Entity(name = "Club")
    static class Club {
        @Id
        long id;

        @Embedded
        Contact contact;

        @ElementCollection
        @OrderColumn
        List<String> rules = new ArrayList<>();

        @ElementCollection
        @OrderBy("hour desc")
        List<Meeting> meetings = new ArrayList<>();

        @ElementCollection(fetch = FetchType.EAGER)
        Map<String, Integer> fees = new HashMap<>();

        @ElementCollection
        @SortNatural
        SortedSet<LocalDate> holidays = new TreeSet<>();

        @ElementCollection
        Map<Member, String> roles = new HashMap<>();

        @ManyToMany
        Set<Member> members = new HashSet<>();

        @OneToMany
        @JoinTable(name = "founders")
        @OrderColumn
        List<Member> founders = new ArrayList<>();

        @OneToMany(cascade = CascadeType.ALL, orphanRemoval = true)
        @JoinColumn(name = "club")
        @OrderColumn(name = "place")
        List<Trophy> trophies = new ArrayList<>();

        @OneToMany(mappedBy = "club", cascade = CascadeType.ALL, orphanRemoval = true)
        @MapKey(name = "label")
        Map<String, Locker> lockers = new HashMap<>();

        @OneToMany
        @JoinColumn(name = "host")
        @MapKeyColumn(name = "seat", nullable = true)
        Map<String, Guest> guests = new HashMap<>();

        @Override
        public String toString() {
            return Stream.of(
                            contact.city,
                            contact.phones,
                            contact.secretary,
                            rules,
                            meetings,
                            new TreeMap<>(fees),
                            holidays,
                            sorted(roles.keySet().stream()
                                    .map(member -> member + " as " + roles.get(member))
                                    .toList()),
                            sorted(members),
                            founders,
                            trophies,
                            new TreeMap<>(lockers).keySet(),
                            new TreeMap<>(guests))
                    .map(String::valueOf)
                    .collect(joining(" "));
        }
    }

    private static List<String> sorted(Collection<?> elements) {
        return elements.stream().map(String::valueOf).sorted().toList();
    }

    @Entity(name = "Member")
    static class Member {
        @Id
        long id;

        @ManyToMany(mappedBy = "members")
        Set<Club> clubs = new HashSet<>();

        @Override
        public String toString() {
            return "member " + id;
        }
    }

    @Entity(name = "Trophy")
    static class Trophy {
        @Id
        long id;

        @Column(insertable = false, updatable = false)
        Long club;

        @Column(insertable = false, updatable = false)
        Integer place;

        @Override
        public String toString() {
            return "trophy " + id + " of " + club + " at " + place;
        }
    }

    @Entity(name = "Locker")
    static class Locker {
        @Id
        @GeneratedValue
        Long id;

        String label;

        @ManyToOne
        Club club;
    }

    @Entity(name = "Guest")
    static class Guest {
        @Id
        long id;

        @Column(name = "friend")
        Long friendId;

        @ManyToOne
        @JoinColumn(name = "friend", insertable = false, updatable = false)
        Member friend;

        @Override
        public String toString() {
            return "guest " + id + " of " + friend;
        }
    }

    private static void fill(EntityManager em) {
        for (long id = 1; id <= 6; id++) {
            Member member = new Member();
            member.id = id;
            em.persist(member);
            Guest guest = new Guest();
            guest.id = id;
            guest.friendId = id;
            em.persist(guest);
        }
        for (long id = 1; id <= 2; id++) {
            Club club = new Club();
            club.id = id;
            club.contact = new Contact();
            club.contact.city = "city " + id;
            em.persist(club);
        }
    }

    /** One random change. Whatever may be in only one club at a time has an id of that club's parity. */
    private static void change(EntityManager em, Random random, AtomicLong trophyIds) {
        Club club = em.find(Club.class, 1L + random.nextInt(2));
        Member member = em.find(Member.class, 1L + random.nextInt(6));
        long own = club.id + 2L * random.nextInt(3);
        String word = "w" + random.nextInt(4);
        boolean add = random.nextInt(3) > 0;
        switch (random.nextInt(12)) {
            case 0 -> edit(club.rules, word, add, random);
            case 1 -> edit(club.contact.phones, word, add, random);
            case 2 -> {
                club.meetings.removeIf(meeting -> meeting.place().equals(word));
                club.meetings.add(new Meeting(word, word.charAt(1) + 10 * random.nextInt(3)));
            }
            case 3 -> club.fees.compute(word, (unused, old) -> add ? random.nextInt(9) : null);
            case 4 -> toggle(club.holidays, LocalDate.of(2020, 1, 1 + random.nextInt(5)));
            case 5 -> club.roles.compute(member, (unused, old) -> add ? word : null);
            case 6 -> toggle(club.members, member);
            case 7 -> {
                Member founder = em.find(Member.class, own);
                if (!club.founders.contains(founder)) {
                    club.founders.add(founder);
                } else {
                    club.founders.clear();
                }
                em.flush();
            }
            case 8 -> {
                Trophy trophy = new Trophy();
                trophy.id = trophyIds.incrementAndGet();
                edit(club.trophies, trophy, add, random);
            }
            case 9 ->
                club.lockers.compute(word, (label, old) -> {
                    Locker locker = new Locker();
                    locker.label = label;
                    locker.club = club;
                    return add ? locker : null;
                });
            case 10 -> club.guests.compute("seat " + own, (unused, old) -> add ? em.find(Guest.class, own) : null);
            default -> club.contact.secretary = add ? member : null;
        }
    }

    private static <T> void edit(List<T> list, T element, boolean add, Random random) {
        if (add || list.isEmpty()) {
            list.add(random.nextInt(list.size() + 1), element);
        } else {
            list.remove(random.nextInt(list.size()));
        }
    }

    private static <T> void toggle(Set<T> set, T element) {
        if (!set.remove(element)) {
            set.add(element);
        }
    }

    @ParameterizedTest
    @EnumSource(Backend.class)
    void randomChangesAgree(Backend backend) {
        Scenario.agree(backend, CLASSES, s -> {
            Random random = new Random(backend.name().hashCode());
            AtomicLong trophyIds = new AtomicLong();
            s.step(CollectionsTest::fill);
            for (int round = 0; round < 50; round++) {
                s.step(em -> {
                    for (int changes = 1 + random.nextInt(4); changes > 0; changes--) {
                        change(em, random, trophyIds);
                        if (random.nextInt(5) == 0) {
                            em.flush();
                        }
                    }
                });
                s.step(em -> s.see(
                        em.find(Club.class, 1L),
                        em.find(Club.class, 2L),
                        em.find(Member.class, 1L).clubs.size()));
            }
            s.step(em -> em.remove(em.find(Club.class, 1L)));
            s.step(em -> s.see(
                    em.find(Club.class, 2L),
                    em.find(Guest.class, 1L),
                    em.find(Member.class, 1L).clubs.size()));
        });
    }
}
