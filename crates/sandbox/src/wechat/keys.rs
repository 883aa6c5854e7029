//! The merchant's and the platform's keys. They are made once in each process, and guard nothing real.

use std::sync::LazyLock;

use aws_lc_rs::aead::{AES_256_GCM, Aad, LessSafeKey, Nonce, UnboundKey};
use aws_lc_rs::encoding::AsDer;
use aws_lc_rs::rand::SystemRandom;
use aws_lc_rs::rsa::KeySize;
use aws_lc_rs::signature::{KeyPair, RSA_PKCS1_2048_8192_SHA256, RSA_PKCS1_SHA256, RsaKeyPair, UnparsedPublicKey};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;

pub const API_V3_KEY: &str = "sandbox0sandbox0sandbox0sandbox0";

static MERCHANT: LazyLock<RsaKeyPair> = LazyLock::new(generate);
static PLATFORM: LazyLock<RsaKeyPair> = LazyLock::new(generate);

fn generate() -> RsaKeyPair {
    RsaKeyPair::generate(KeySize::Rsa2048).expect("a key can be made")
}

fn pem(label: &str, der: &[u8]) -> String {
    let lines: String = der.chunks(48).map(|line| BASE64_STANDARD.encode(line) + "\n").collect();
    format!("-----BEGIN {label}-----\n{lines}-----END {label}-----\n")
}

/// The merchant's private key, and the platform's public one.
pub fn files() -> [String; 2] {
    [
        pem("PRIVATE KEY", MERCHANT.as_der().expect("it can be written").as_ref()),
        pem("PUBLIC KEY", PLATFORM.public_key().as_der().expect("it can be written").as_ref()),
    ]
}

pub fn is_the_merchant_s(message: &[u8], signature: &str) -> bool {
    let key = UnparsedPublicKey::new(&RSA_PKCS1_2048_8192_SHA256, MERCHANT.public_key().as_ref());
    BASE64_STANDARD.decode(signature).is_ok_and(|signature| key.verify(message, &signature).is_ok())
}

pub fn sign(message: &str) -> String {
    let mut signature = vec![0; PLATFORM.public_modulus_len()];
    PLATFORM.sign(&RSA_PKCS1_SHA256, &SystemRandom::new(), message.as_bytes(), &mut signature).expect("it fits");
    BASE64_STANDARD.encode(signature)
}

pub fn seal(plain: &str, nonce: &str, associated: &str) -> String {
    let key = LessSafeKey::new(UnboundKey::new(&AES_256_GCM, API_V3_KEY.as_bytes()).expect("it has 32 bytes"));
    let (nonce, mut data) = (Nonce::try_assume_unique_for_key(nonce.as_bytes()).expect("it has 12"), Vec::from(plain));
    key.seal_in_place_append_tag(nonce, Aad::from(associated), &mut data).expect("it is not too long");
    BASE64_STANDARD.encode(data)
}
