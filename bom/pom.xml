<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose versions of JUnit and other libraries would be forced on whoever imports it. -->
  <groupId>dev.kindred</groupId>
  <artifactId>kindred-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <description>One version for all of Kindred's artifacts.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.kindred</groupId>
        <artifactId>kindred-annotations</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.kindred</groupId>
        <artifactId>kindred-datastore</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.kindred</groupId>
        <artifactId>kindred-mongodb</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.kindred</groupId>
        <artifactId>kindred-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.kindred</groupId>
        <artifactId>kindred-processor</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.kindred</groupId>
        <artifactId>kindred-junit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.kindred</groupId>
        <artifactId>kindred-appengine</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.kindred</groupId>
        <artifactId>kindred-appengine-services</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.kindred</groupId>
        <artifactId>kindred-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.kindred</groupId>
        <artifactId>kindred-cli</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <!-- "mvn spotless:apply" visits every module. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
