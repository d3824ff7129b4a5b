//! Making a CA, and signing serving certificates with it.

use std::time::Duration;

use anyhow::Context;
use jiff::Timestamp;
use rcgen::{
    BasicConstraints, CertificateParams, DnType, ExtendedKeyUsagePurpose, IsCa, Issuer, KeyPair, KeyUsagePurpose,
};
use time::OffsetDateTime;

/// Certificates are backdated by this much, for API servers whose clock is behind ours.
const CLOCK_SKEW: Duration = Duration::from_secs(300);
const LEAF_VALIDITY: Duration = Duration::from_secs(90 * 86400);

/// A certificate and its key, as PEM.
#[derive(Clone, PartialEq)]
pub struct Pair {
    pub certificate: String,
    pub key: String,
}

/// The period in which a certificate is valid.
#[derive(Clone, Copy)]
pub struct Validity {
    from: Timestamp,
    pub until: Timestamp,
}

impl Validity {
    /// Reads the validity period of the first certificate in a PEM text.
    pub fn of(pem: &[u8]) -> anyhow::Result<Self> {
        let (_, pem) = x509_parser::pem::parse_x509_pem(pem).ok().context("the certificate is not PEM")?;
        let certificate = pem.parse_x509().context("the certificate is not X.509")?;
        let from = certificate.validity().not_before;
        let until = certificate.validity().not_after;
        Ok(Self { from: Timestamp::from_second(from.timestamp())?, until: Timestamp::from_second(until.timestamp())? })
    }

    /// Whether the certificate should be renewed, which is once two thirds of its lifetime have passed.
    pub fn needs_renewal(self, now: Timestamp) -> bool {
        let life = self.until.as_second() - self.from.as_second() - CLOCK_SKEW.as_secs() as i64;
        now.as_second() >= self.until.as_second() - life / 3
    }
}

fn parameters(
    names: Vec<String>,
    common_name: &str,
    now: Timestamp,
    validity: Duration,
) -> anyhow::Result<CertificateParams> {
    let mut parameters = CertificateParams::new(names)?;
    parameters.distinguished_name.push(DnType::CommonName, common_name);
    let now = OffsetDateTime::from_unix_timestamp(now.as_second())?;
    parameters.not_before = now - CLOCK_SKEW;
    parameters.not_after = now + validity;
    Ok(parameters)
}

/// Generates a P-256 key. Every TLS handshake signs with the key, and rcgen's default of P-384 makes that many times
/// slower.
fn new_key() -> Result<KeyPair, rcgen::Error> {
    KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)
}

impl Pair {
    pub fn new_ca(now: Timestamp, validity: Duration) -> anyhow::Result<Self> {
        // Two CAs share a bundle during a rotation, so each has a name of its own.
        let mut parameters = parameters(Vec::new(), &format!("berth CA {:08x}", fastrand::u32(..)), now, validity)?;
        parameters.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        parameters.key_usages = vec![KeyUsagePurpose::KeyCertSign, KeyUsagePurpose::DigitalSignature];
        let key = new_key()?;
        Ok(Self { certificate: parameters.self_signed(&key)?.pem(), key: key.serialize_pem() })
    }

    pub fn sign_leaf(&self, names: &[String], now: Timestamp) -> anyhow::Result<Self> {
        let issuer = Issuer::from_ca_cert_pem(&self.certificate, KeyPair::from_pem(&self.key)?)?;
        let mut parameters = parameters(names.to_vec(), "berth", now, LEAF_VALIDITY)?;
        parameters.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        parameters.use_authority_key_identifier_extension = true;
        let key = new_key()?;
        Ok(Self { certificate: parameters.signed_by(&key, &issuer)?.pem(), key: key.serialize_pem() })
    }
}
