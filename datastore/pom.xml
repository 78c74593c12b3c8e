<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.kindred</groupId>
    <artifactId>kindred-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>kindred-datastore</artifactId>
  <description>Keys, entities, indexes, queries and transactions on an ordered key-value store.</description>

  <properties>
    <lucene.version>9.12.3</lucene.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
    </dependency>
    <dependency>
      <groupId>com.zaxxer</groupId>
      <artifactId>HikariCP</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
      <version>3.1.8</version>
    </dependency>
    <!-- Only for index.yaml; the bridge brings it along. -->
    <dependency>
      <groupId>org.yaml</groupId>
      <artifactId>snakeyaml</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>com.github.ben-manes.caffeine</groupId>
      <artifactId>caffeine</artifactId>
      <version>3.2.2</version>
    </dependency>
    <!-- Only for a cache in memcached. -->
    <dependency>
      <groupId>com.spotify</groupId>
      <artifactId>folsom</artifactId>
      <version>1.21.0</version>
      <optional>true</optional>
    </dependency>
    <!-- Only for full-text search. -->
    <dependency>
      <groupId>org.apache.lucene</groupId>
      <artifactId>lucene-analysis-common</artifactId>
      <version>${lucene.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.apache.lucene</groupId>
      <artifactId>lucene-analysis-kuromoji</artifactId>
      <version>${lucene.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.carrot2</groupId>
      <artifactId>morfologik-polish</artifactId>
      <version>2.1.9</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer-junit</artifactId>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-jdk14</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <forkCount>${test.forks}</forkCount>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <!-- The other modules run their tests on the same stores. -->
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <includes>
                <include>dev/kindred/datastore/testing/**</include>
                <!-- The workloads that a store in another module is proved with. -->
                <include>dev/kindred/datastore/proofs/Bank*</include>
                <include>dev/kindred/datastore/proofs/Forum*</include>
                <include>dev/kindred/datastore/proofs/History*</include>
                <include>dev/kindred/datastore/proofs/Proofs*</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <!-- ServerFaultsTest kills the server, so no other test may run beside it. -->
  <profiles>
    <profile>
      <id>mysql</id>
      <activation>
        <property>
          <name>env.KINDRED_TEST_MYSQL_URL</name>
        </property>
      </activation>
      <properties>
        <test.forks>1</test.forks>
      </properties>
    </profile>
    <profile>
      <id>postgresql</id>
      <activation>
        <property>
          <name>env.KINDRED_TEST_POSTGRESQL_URL</name>
        </property>
      </activation>
      <properties>
        <test.forks>1</test.forks>
      </properties>
    </profile>
  </profiles>
</project>
